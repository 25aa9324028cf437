# For simulation teaching only. No clinician has reviewed this pack.
id: asthma
title: Acute severe asthma
source:
  aha: US asthma guidance (NAEPP 2007), with the AHA 2020 guidelines for arrest
  erc: BTS/SIGN asthma guideline 2019, with the ERC / Resuscitation Council UK 2021 guidelines for arrest
unconfirmed:
  - Doses were checked against summaries and a review. The guidelines themselves could not be read.
  - The delays before advice falls due are forecue's own choice, as are the targets for oxygen and salbutamol
include: [arrest]
diagnosis: acute_asthma

states:
  obstructed: {any: [wheeze, silent_chest]}

checklist:
  - {concept: history, text: Asks what happened}
  - {concept: responsiveness, text: Checks the level of consciousness}
  - {concept: sit_up, text: Sits the patient up}
  - {concept: respiratory_rate, text: Counts the respiratory rate}
  - {concept: saturation, text: Measures the oxygen saturation}
  - {concept: auscultation, text: Listens to the chest}
  - {concept: peak_flow, unless: [silent_chest, unresponsive], text: Measures the peak flow}
  - {concept: oxygen, after: [hypoxia], text: Gives oxygen}
  - {concept: salbutamol, routes: [nebulised], text: Nebulises salbutamol}
  - {concept: ipratropium, routes: [nebulised], text: Nebulises ipratropium}
  - {concept: monitor, text: Attaches the monitor}
  - {concept: heart_rate, text: Reads the heart rate}
  - {concept: blood_pressure, text: Measures the blood pressure}
  - {concept: iv_access, text: Gains IV access}
  - {concept: steroid, text: Gives a steroid}
  - {concept: call_help, text: Calls for help}
  - {concept: auscultation, nth: 2, text: Listens to the chest again}
  - {concept: saturation, nth: 2, text: Measures the saturation again}
  - {concept: salbutamol, nth: 2, optional: true, text: Repeats salbutamol}
  - {concept: magnesium, optional: true, routes: [IV], text: Gives magnesium IV}
  - {concept: blood_gas, after: [hypoxia, silent_chest], text: Takes a blood gas}
  - {concept: chest_xray, optional: true, text: Orders a chest X-ray}
  - {concept: intubation, optional: true, text: Secures the airway}
  - {concept: critical_care, after: [silent_chest, magnesium, intubation], text: Arranges critical care}
  - {concept: summarise, text: Summarises for the team}
  - {concept: compressions, during: [arrest, shockable, non_shockable], text: Starts compressions}
  - {concept: shock, during: [shockable], text: Defibrillates}
  - {concept: adrenaline, optional: true, routes: [IV], text: Gives adrenaline IV/IO}

treatments:
  - {concept: oxygen, how: to a saturation of 94-98%}
  - {concept: salbutamol, drug: salbutamol, during: [pulse, rosc], dose: {amount: {aha: 2.5, erc: 5}, unit: mg, route: nebulised}, how: driven by oxygen, preparation_s: 45}
  - {concept: ipratropium, during: [pulse, rosc], dose: {amount: 0.5, unit: mg, route: nebulised}, preparation_s: 45}
  - concept: steroid
    drug: {aha: prednisone, erc: prednisolone}
    unless: [silent_chest, unresponsive, seizure, intubation]
    dose: {amount: {aha: 60, erc: 40}, unit: mg, route: oral}
    preparation_s: 60
  - concept: steroid
    drug: {aha: methylprednisolone, erc: hydrocortisone}
    during: [pulse, rosc]
    dose: {amount: {aha: 80, erc: 100}, unit: mg, route: IV}
    preparation_s: 60
  - {concept: magnesium, during: [pulse, rosc], dose: {amount: 2, unit: g, route: IV}, how: over 20 minutes, preparation_s: 120}

# A team may rightly nebulise back to back, so these only space the advice.
rules:
  - {of: [salbutamol], interval_s: {aha: 1200, erc: 900}, advice_only: true, why: the last dose is still working}
  - {of: [ipratropium], most_doses: 1, advice_only: true, why: the first dose may be in already}
  - {of: [steroid], most_doses: 1, advice_only: true, why: one dose is enough}
  - {of: [magnesium], most_doses: 1, advice_only: true, why: one dose is enough}

timers:
  - advise: oxygen
    why: the saturation is low
    after: [hypoxia]
    restart: false
    resolved_by: [hypoxia]
    at_most: {bag_mask: 0}
    due_s: 45
    until_s: 240
  - advise: salbutamol
    why: these are signs of acute asthma
    during: [pulse, rosc]
    after: [wheeze, silent_chest, acute_asthma, hypoxia]
    restart: false
    at_most: {salbutamol: 0}
    prepare_s: 0
    due_s: 120
  - advise: salbutamol
    why: the airways are still tight after the last dose
    after: [salbutamol]
    needs: [obstructed]
    resolved_by: [wheeze, silent_chest]
    prepare_s: {aha: 1140, erc: 840}
    due_s: {aha: 1260, erc: 960}
  - advise: ipratropium
    why: it is added to salbutamol in a severe attack
    after: [salbutamol, silent_chest]
    restart: false
    resolved_by: [wheeze, silent_chest]
    prepare_s: 0
    due_s: 240
  - advise: steroid
    why: every acute attack needs a steroid
    during: [pulse, rosc]
    after: [wheeze, silent_chest, acute_asthma, salbutamol]
    restart: false
    prepare_s: 120
    due_s: 480
  - advise: magnesium
    why: the attack is life-threatening
    during: [pulse, rosc]
    after: [silent_chest]
    restart: false
    resolved_by: [silent_chest]
    prepare_s: 30
    due_s: 300
  - advise: magnesium
    why: the response to the nebulisers is poor
    after: [wheeze, hypoxia]
    restart: false
    met_by: [salbutamol]
    resolved_by: [wheeze, silent_chest]
    at_least: {salbutamol: 2}
    prepare_s: 30
    due_s: 240
  - advise: call_help
    why: the attack is life-threatening
    after: [silent_chest, unresponsive]
    restart: false
    met_by: [critical_care]
    due_s: 90
    until_s: 300

key_times:
  - {concept: oxygen, after: [hypoxia], within_s: 120}
  - {concept: salbutamol, after: [wheeze, silent_chest, acute_asthma], within_s: 300}
  - {concept: steroid, after: [wheeze, silent_chest, acute_asthma], within_s: 3600}

course:
  steps:
    - order: any
      steps: [saturation, auscultation, respiratory_rate, {chance: 0.6, steps: [sit_up]}, {chance: 0.4, steps: [peak_flow]}]
    - {order: any, steps: [oxygen, salbutamol]}
    - {order: any, steps: [ipratropium, {chance: 0.7, steps: [blood_pressure]}, {steps: [iv_access, steroid]}]}
    - {times: [1, 2], wait_s: 240, steps: [auscultation, saturation, salbutamol]}
    - {chance: 0.6, steps: [{order: any, steps: [call_help, magnesium, {chance: 0.6, steps: [blood_gas]}]}]}
    - {chance: 0.1, steps: [collapse, non_shockable_arrest]}
    - {order: any, steps: [saturation, {chance: 0.4, steps: [chest_xray]}, {chance: 0.6, steps: [critical_care]}]}
