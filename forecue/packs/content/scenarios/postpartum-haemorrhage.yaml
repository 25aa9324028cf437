# For simulation teaching only. No clinician has reviewed this pack.
id: postpartum-haemorrhage
title: Postpartum haemorrhage
source:
  aha: US obstetric guidance (ACOG 2017), with the AHA 2020 guidelines for arrest
  erc: RCOG Green-top Guideline 52 of 2016, with the ERC / Resuscitation Council UK 2021 guidelines for arrest
unconfirmed:
  - aha: Doses were checked against one summary. The guideline itself could not be read.
    erc: The UK dose of ergometrine. The guideline itself could not be read.
  - The volumes of crystalloid and blood
  - The delays before advice falls due are forecue's own choice, as are the targets
include: [arrest]
diagnosis: postpartum

concepts:
  blood_loss:
    label: blood loss estimated
    kind: measurement
    phrases: [blood loss, ebl|qbl, weigh* ~ pads|swabs|chux|incos]
    reading:  # in litres or in millilitres
      finding: large_loss
      ranges: {aha: [[1, 10], [1000, 10000]], erc: [[0.5, 10], [500, 10000]]}
  large_loss: {label: a large blood loss, kind: finding}

states:
  bleeding: {any: [haemorrhage, uterine_atony, large_loss]}
  ergot_unsafe: {any: [hypertension, pre_eclampsia, eclampsia]}

checklist:
  - {concept: haemorrhage, unless: [large_loss], text: Recognises the haemorrhage}
  - {concept: call_help, text: Calls for help}
  - {concept: assign_roles, text: Assigns roles}
  - {concept: uterine_massage, unless: [bimanual_compression], text: Massages the uterus}
  - {concept: lie_flat, text: Lays the patient flat}
  - {concept: oxygen, text: Gives oxygen}
  - {concept: heart_rate, text: Reads the heart rate}
  - {concept: blood_pressure, text: Measures the blood pressure}
  - {concept: iv_access, text: Gains IV access}
  - {concept: crossmatch, text: Sends a crossmatch}
  - {concept: oxytocin, text: Gives oxytocin}
  - {concept: fluids, after: [hypotension], unless: [blood], text: Gives fluid}
  - {concept: blood_loss, text: Measures the blood loss}
  - {concept: placenta_check, text: Looks for the cause}
  - {concept: urine_output, text: Empties the bladder}
  - {concept: tranexamic_acid, text: Gives tranexamic acid}
  - {concept: history, unless: [allergy_check, drug_chart], text: Takes a history}
  - {concept: ergometrine, optional: true, unless: [carboprost, misoprostol], text: Gives an ergot}
  - {concept: carboprost, optional: true, routes: [IM], text: Gives carboprost IM}
  - {concept: misoprostol, optional: true, text: Gives misoprostol}
  - {concept: bimanual_compression, optional: true, text: Compresses the uterus with both hands}
  - {concept: blood_pressure, nth: 2, text: Measures the blood pressure again}
  - {concept: massive_transfusion, after: [blood], text: Activates the major haemorrhage protocol}
  - {concept: blood, optional: true, text: Transfuses blood}
  - {concept: balloon_tamponade, optional: true, text: Places a uterine balloon}
  - {concept: theatre, optional: true, unless: [balloon_tamponade], text: Arranges surgery}
  - {concept: compressions, during: [arrest, shockable, non_shockable], text: Starts compressions}
  - {concept: shock, during: [shockable], text: Defibrillates}
  - {concept: adrenaline, optional: true, routes: [IV], text: Gives adrenaline IV/IO}

treatments:
  - {concept: uterine_massage}
  - {concept: theatre, how: unless a uterine balloon stops the bleeding}
  - concept: oxytocin
    dose:
      aha: {amount: 10, unit: units, route: IM}
      erc: {amount: 5, unit: units, route: IV}
    how: {aha: then start an infusion, erc: "slowly, then start an infusion"}
    preparation_s: 45
  - concept: ergometrine
    drug: {aha: methylergonovine, erc: ergometrine}
    dose:
      aha: {amount: 0.2, unit: mg, route: IM}
      erc: {amount: 500, unit: micrograms, route: IM}
    how: unless she has hypertension or pre-eclampsia
    preparation_s: 45
  - {concept: carboprost, dose: {amount: 250, unit: micrograms, route: IM}, how: unless she has asthma, preparation_s: 45}
  - {concept: misoprostol, dose: {amount: 800, unit: micrograms, route: sublingual}}
  - {concept: tranexamic_acid, during: [pulse, rosc], dose: {amount: 1, unit: g, route: IV}, how: over 10 minutes, preparation_s: 60}
  - {concept: fluids, drug: crystalloid, during: [pulse, rosc], dose: {amount: 1000, unit: mL, route: IV}, how: "warmed, rapidly", preparation_s: 60, interval_s: 300}
  - {concept: blood, drug: red_cells, during: [pulse, rosc], dose: {amount: 2, unit: units, route: IV}, how: warmed, preparation_s: 120, interval_s: 300}

rules:
  - {of: [oxytocin], most_doses: 1, advice_only: true, why: more of it is infused}
  - {of: [ergometrine], most_doses: 1, advice_only: true, why: another uterotonic comes next}
  - {of: [misoprostol], most_doses: 1, advice_only: true, why: one dose is enough}
  - {of: [tranexamic_acid], interval_s: 1800, why: it is repeated after 30 minutes}

# Each uterotonic follows the one before it, or takes its turn if that one is ruled out.
timers:
  - advise: uterine_massage
    why: a soft uterus is the commonest cause
    after: [haemorrhage, uterine_atony, large_loss]
    restart: false
    met_by: [bimanual_compression]
    needs: [bleeding]
    resolved_by: [haemorrhage, uterine_atony]
    due_s: 60
    until_s: 240
  - advise: call_help
    why: no call for help has been heard
    after: [haemorrhage, large_loss]
    restart: false
    due_s: 120
    until_s: 300
  - advise: oxytocin
    why: it is the first uterotonic
    after: [haemorrhage, uterine_atony, large_loss]
    restart: false
    needs: [bleeding]
    prepare_s: 0
    due_s: 180
  - advise: tranexamic_acid
    why: it saves most lives when it is given early
    during: [pulse, rosc]
    after: [haemorrhage, large_loss]
    restart: false
    at_most: {tranexamic_acid: 0}
    prepare_s: 120
    due_s: 420
  - advise: tranexamic_acid
    why: the bleeding goes on 30 minutes after the first dose
    after: [tranexamic_acid]
    needs: [haemorrhage]
    resolved_by: [haemorrhage, uterine_atony]
    at_most: {tranexamic_acid: 1}
    prepare_s: 1740
    due_s: 1860
  - advise: ergometrine
    why: the bleeding goes on after oxytocin
    after: [oxytocin]
    restart: false
    met_by: [carboprost, misoprostol]
    needs: [bleeding]
    resolved_by: [haemorrhage, uterine_atony]
    prepare_s: 120
    due_s: 300
  - advise: carboprost
    why: the bleeding goes on after an ergot
    after: [ergometrine]
    needs: [bleeding]
    resolved_by: [haemorrhage, uterine_atony]
    at_most: {carboprost: 0}
    prepare_s: 120
    due_s: 300
  - advise: carboprost
    why: the bleeding goes on after oxytocin, and an ergot is ruled out
    after: [oxytocin]
    restart: false
    needs: [bleeding, ergot_unsafe]
    resolved_by: [haemorrhage, uterine_atony]
    at_most: {carboprost: 0}
    prepare_s: 120
    due_s: 300
  - advise: carboprost
    why: the bleeding has gone on for 15 minutes
    after: [haemorrhage, uterine_atony, large_loss]
    restart: false
    needs: [bleeding]
    resolved_by: [haemorrhage, uterine_atony]
    at_most: {carboprost: 0}
    prepare_s: 780
    due_s: 900
  - advise: carboprost
    why: it is repeated after 15 minutes while the bleeding goes on
    after: [carboprost]
    needs: [bleeding]
    resolved_by: [haemorrhage, uterine_atony]
    prepare_s: 840
    due_s: 960
  - advise: misoprostol
    why: the bleeding goes on after carboprost
    after: [carboprost]
    restart: false
    needs: [bleeding]
    resolved_by: [haemorrhage, uterine_atony]
    prepare_s: 120
    due_s: 300
  - advise: misoprostol
    why: the bleeding goes on, and asthma rules carboprost out
    after: [oxytocin, ergometrine]
    needs: [bleeding, asthma]
    resolved_by: [haemorrhage, uterine_atony]
    prepare_s: 180
    due_s: 360
  - advise: fluids
    why: she is in shock
    during: [pulse, rosc]
    after: [hypotension, fast_pulse]
    restart: false
    at_most: {fluids: 0, blood: 0}
    prepare_s: 0
    due_s: 150
  - advise: blood
    why: the blood pressure is still low despite fluid
    during: [pulse, rosc]
    after: [hypotension]
    restart: false
    met_by: [fluids]
    needs: [hypotension]
    at_least: {fluids: 1}
    prepare_s: 0
    due_s: 240
  - advise: theatre
    why: the uterotonics have not stopped the bleeding
    after: [carboprost, misoprostol]
    needs: [bleeding]
    unless: [balloon_tamponade]
    resolved_by: [haemorrhage, uterine_atony]
    due_s: 420

key_times:
  - {concept: uterine_massage, instead: [bimanual_compression], after: [haemorrhage, uterine_atony, large_loss], within_s: 120}
  - {concept: oxytocin, after: [haemorrhage, uterine_atony, large_loss], within_s: 300}
  - {concept: tranexamic_acid, after: [haemorrhage, large_loss], within_s: 900}

course:
  steps:
    - haemorrhage
    - {order: any, steps: [call_help, uterine_massage, blood_pressure, {chance: 0.6, steps: [oxygen]}]}
    - {order: any, steps: [{steps: [iv_access, {chance: 0.7, steps: [crossmatch]}, fluids]}, oxytocin]}
    - {order: any, steps: [tranexamic_acid, {chance: 0.7, steps: [placenta_check]}, {chance: 0.6, steps: [urine_output]}, blood_loss]}
    - {chance: 0.7, wait_s: 90, steps: [ergometrine]}
    - {chance: 0.7, wait_s: 120, steps: [blood_pressure, carboprost, {chance: 0.5, steps: [misoprostol]}]}
    - {chance: 0.5, steps: [massive_transfusion, blood, {order: one, steps: [balloon_tamponade, theatre]}]}
    - {chance: 0.05, steps: [collapse, non_shockable_arrest]}
    - blood_pressure
