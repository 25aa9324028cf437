# For simulation teaching only. No clinician has reviewed this pack.
id: trauma-haemorrhage
title: Major haemorrhage after trauma
source:
  aha: US trauma practice (ATLS 2018), with the AHA 2020 guidelines for arrest
  erc: European guideline on bleeding after trauma 2016, with the ERC / Resuscitation Council UK 2021 guidelines for arrest
unconfirmed:
  - Only the dose of tranexamic acid and the pressures were confirmed, in a summary of the European guideline
  - Two units of red cells at a time, the ratios of blood products, and the dose and timing of calcium
  - The limit of 1 L of crystalloid
  - The delays before advice falls due are forecue's own choice, as are the targets
include: [arrest]
diagnosis: trauma

concepts:
  permissive_hypotension:
    label: permissive hypotension
    by_saying: true
    stated: [permissive hypotension]

states:
  shocked: {any: [hypotension, fast_pulse]}

checklist:
  - {concept: history, text: Takes the handover}
  - {concept: assign_roles, text: Assigns roles}
  - {concept: direct_pressure, after: [haemorrhage], unless: [tourniquet, pelvic_binder], text: Presses on the bleeding}
  - {concept: tourniquet, optional: true, text: Applies a tourniquet}
  - {concept: airway_check, text: Assesses the airway}
  - {concept: spine_protection, optional: true, text: Protects the spine}
  - {concept: oxygen, text: Gives oxygen}
  - {concept: saturation, text: Measures the oxygen saturation}
  - {concept: auscultation, text: Listens to the chest}
  - {concept: heart_rate, text: Reads the heart rate}
  - {concept: blood_pressure, text: Measures the blood pressure}
  - {concept: iv_access, text: Gains IV or IO access}
  - {concept: crossmatch, text: Sends a crossmatch}
  - {concept: pelvic_binder, optional: true, text: Applies a pelvic binder}
  - {concept: massive_transfusion, after: [hypotension], text: Activates the major haemorrhage protocol}
  - {concept: blood, after: [hypotension], text: Transfuses blood}
  - {concept: tranexamic_acid, text: Gives tranexamic acid}
  - {concept: responsiveness, text: Checks the level of consciousness}
  - {concept: pupils, text: Checks the pupils}
  - {concept: ultrasound, unless: [chest_xray], text: Scans for bleeding}
  - {concept: warming, text: Keeps the patient warm}
  - {concept: blood_gas, unless: [lactate], text: Takes a blood gas}
  - {concept: calcium, optional: true, text: Gives calcium}
  - {concept: blood_pressure, nth: 2, text: Measures the blood pressure again}
  - {concept: theatre, after: [hypotension], text: Arranges surgery}
  - {concept: chest_decompression, during: [non_shockable], text: Decompresses the chest}
  - {concept: compressions, during: [arrest, shockable, non_shockable], text: Starts compressions}
  - {concept: shock, during: [shockable], text: Defibrillates}
  - {concept: adrenaline, optional: true, routes: [IV], text: Gives adrenaline IV/IO}

treatments:
  - {concept: direct_pressure, how: "or a tourniquet or a binder, wherever the bleeding can be reached"}
  - {concept: massive_transfusion}
  - {concept: theatre, how: to stop the bleeding at its source}
  - concept: blood
    drug: red_cells
    during: [arrest, shockable, non_shockable]
    dose: {amount: 2, unit: units, route: IV/IO}
    how: without pausing CPR
    interval_s: 300
  - concept: blood
    drug: red_cells
    during: [pulse, rosc]
    needs: [head_injury]
    dose: {amount: 2, unit: units, route: IV}
    how: warmed, with as much plasma, to a mean pressure of 80 or more
    preparation_s: 120
  - concept: blood
    drug: red_cells
    during: [pulse, rosc]
    dose: {amount: 2, unit: units, route: IV}
    how:
      aha: warmed, with as much plasma and platelets, to a systolic of 80-90 unless the brain is injured
      erc: warmed, with as much plasma, to a systolic of 80-90 unless the brain is injured
    preparation_s: 120
    interval_s: 300
  - {concept: tranexamic_acid, during: [pulse, rosc], dose: {amount: 1, unit: g, route: IV}, how: "over 10 minutes, if within 3 hours of the injury", preparation_s: 60}
  - {concept: calcium, drug: calcium_chloride, during: [pulse, rosc], dose: {amount: 1, unit: g, route: IV}, how: "as 10 mL of 10%, slowly"}

rules:
  - {of: [permissive_hypotension], finding: [head_injury], critical: true, why: an injured brain needs a mean pressure of 80 or more}
  - {of: [tranexamic_acid], most_doses: 1, advice_only: true, why: the second gram runs over 8 hours}
  - {of: [calcium], most_doses: 1, advice_only: true, why: more is guided by the blood gas}

timers:
  - advise: direct_pressure
    why: the patient is bleeding heavily
    after: [haemorrhage]
    restart: false
    resolved_by: [haemorrhage]
    at_most: {tourniquet: 0, pelvic_binder: 0}
    due_s: 45
    until_s: 180
  - advise: massive_transfusion
    why: the patient is in haemorrhagic shock
    after: [hypotension]
    restart: false
    needs: [hypotension]
    due_s: 180
    until_s: 480
  - advise: blood
    why: the patient is in haemorrhagic shock
    during: [pulse, rosc]
    after: [hypotension, fast_pulse]
    restart: false
    needs: [shocked]
    at_most: {blood: 0}
    prepare_s: 0
    due_s: 240
  - advise: blood
    why: the blood pressure is still low
    during: [pulse, rosc]
    after: [hypotension]
    restart: false
    needs: [hypotension]
    at_least: {blood: 1}
    prepare_s: 30
    due_s: 210
  - advise: blood
    why: blood loss is the likeliest cause of this arrest
    during: [arrest, shockable, non_shockable]
    after: [no_pulse, cardiac_arrest, compressions]
    restart: false
    at_most: {blood: 0}
    prepare_s: 0
    due_s: 120
  - advise: tranexamic_acid
    why: it saves most lives when it is given early
    during: [pulse, rosc]
    after: [haemorrhage, hypotension, fast_pulse, blood, massive_transfusion]
    restart: false
    prepare_s: 30
    due_s: 360
  - advise: calcium
    why: transfusion lowers the calcium
    during: [pulse, rosc]
    after: [blood]
    at_least: {blood: 2}
    prepare_s: 60
    due_s: 300
  - advise: theatre
    why: the blood pressure is still low despite blood
    after: [hypotension]
    restart: false
    met_by: [blood]
    needs: [hypotension]
    at_least: {blood: 1}
    due_s: 300

key_times:
  - {concept: direct_pressure, title: control of the bleeding, instead: [tourniquet, pelvic_binder], after: [haemorrhage], within_s: 120}
  - {concept: blood, title: blood, after: [hypotension], within_s: 600}
  - {concept: tranexamic_acid, after: [haemorrhage, hypotension], within_s: 600}

course:
  steps:
    - {chance: 0.7, steps: [haemorrhage, {order: one, steps: [direct_pressure, tourniquet]}]}
    - {order: any, steps: [airway_check, oxygen, auscultation, {chance: 0.6, steps: [saturation]}]}
    - {order: any, steps: [blood_pressure, iv_access, {chance: 0.6, steps: [pelvic_binder]}, {chance: 0.7, steps: [crossmatch]}]}
    - massive_transfusion
    - {order: any, steps: [blood, tranexamic_acid]}
    - {order: any, steps: [responsiveness, {chance: 0.6, steps: [ultrasound]}, {chance: 0.6, steps: [warming]}]}
    - {times: [0, 2], wait_s: 180, steps: [blood_pressure, blood]}
    - {chance: 0.5, steps: [calcium]}
    - {chance: 0.15, steps: [collapse, non_shockable_arrest]}
    - theatre
