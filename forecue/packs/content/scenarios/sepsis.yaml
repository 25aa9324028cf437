# For simulation teaching only. No clinician has reviewed this pack.
id: sepsis
title: Sepsis and septic shock, in the first hour
source:
  aha: Surviving Sepsis Campaign hour-1 bundle 2018, with the AHA 2020 guidelines for arrest
  erc: UK Sepsis Six 2020, with the ERC / Resuscitation Council UK 2021 guidelines for arrest
unconfirmed:
  - The antibiotics are examples. Follow your own hospital's policy.
  - aha: The cap of 3000 mL on the first crystalloid
    erc: NICE 2025 is said to give boluses of 250 mL, up to 1 L
  - The starting rate of noradrenaline
  - The delays before advice falls due are forecue's own choice, and suit a short simulation
include: [arrest]
diagnosis: sepsis

concepts:
  lactate:
    label: lactate
    kind: measurement
    merge_s: 300
    phrases: [lactate|lactic]
    reading: {finding: high_lactate, ranges: [[4, 30]]}
  high_lactate: {label: lactate of 4 or more, kind: finding}

states:
  hypoperfused: {any: [hypotension, high_lactate]}

checklist:
  - {concept: history, text: Asks what happened}
  - {concept: responsiveness, text: Checks the level of consciousness}
  - {concept: respiratory_rate, text: Counts the respiratory rate}
  - {concept: saturation, text: Measures the oxygen saturation}
  - {concept: oxygen, after: [hypoxia], text: Gives oxygen}
  - {concept: auscultation, text: Listens to the chest}
  - {concept: heart_rate, text: Reads the heart rate}
  - {concept: blood_pressure, text: Measures the blood pressure}
  - {concept: capillary_refill, text: Checks the capillary refill}
  - {concept: temperature, text: Measures the temperature}
  - {concept: sepsis, text: Declares sepsis}
  - {concept: call_help, text: Calls for help}
  - {concept: iv_access, text: Gains IV access}
  - {concept: lactate, unless: [blood_gas], text: Measures the lactate}
  - {concept: blood_cultures, text: Takes blood cultures}
  - {concept: bloods, text: Sends blood tests}
  - {concept: allergy_check, text: Asks about allergies}
  - {concept: antibiotic, routes: [IV], text: Gives an antibiotic IV}
  - {concept: fluids, after: [hypotension, high_lactate], text: Gives a bolus of fluid}
  - {concept: glucose_check, text: Measures the blood glucose}
  - {concept: urine_output, text: Measures the urine output}
  - {concept: blood_pressure, nth: 2, text: Measures the blood pressure again}
  - {concept: noradrenaline, optional: true, text: Starts a vasopressor}
  - {concept: summarise, text: Summarises for the team}
  - {concept: critical_care, after: [hypotension, high_lactate], text: Arranges critical care}
  - {concept: compressions, during: [arrest, shockable, non_shockable], text: Starts compressions}
  - {concept: shock, during: [shockable], text: Defibrillates}
  - {concept: adrenaline, optional: true, routes: [IV], text: Gives adrenaline IV/IO}

treatments:
  - {concept: oxygen}
  - {concept: lactate}
  - {concept: blood_cultures, how: if they will not delay the antibiotic}
  - {concept: antibiotic, drug: piperacillin_tazobactam, during: [pulse, rosc], dose: {amount: 4.5, unit: g, route: IV}, how: without waiting for tests, preparation_s: 120}
  - {concept: antibiotic, drug: meropenem, during: [pulse, rosc], dose: {amount: 1, unit: g, route: IV}, how: without waiting for tests, preparation_s: 120}
  - {concept: antibiotic, drug: levofloxacin, during: [pulse, rosc], dose: {amount: 750, unit: mg, route: IV}, how: without waiting for tests, preparation_s: 120}
  - {concept: fluids, drug: crystalloid, during: [pulse, rosc], after_doses: 1, dose: {amount: 500, unit: mL, route: IV}, how: rapidly, interval_s: 300}
  - concept: fluids
    drug: crystalloid
    during: [pulse, rosc]
    dose:
      aha: {amount: 30, unit: mL, per: kg, route: IV}
      erc: {amount: 500, unit: mL, route: IV}
    cap: 3000
    how: rapidly
    preparation_s: 60
  - concept: noradrenaline
    drug: noradrenaline
    during: [pulse, rosc]
    dose: {amount: 0.05, unit: micrograms, per: kg/min, route: infusion}
    how: titrated to a mean pressure of 65
    preparation_s: 180

rules:
  - {of: [antibiotic], most_doses: 1, advice_only: true, why: the first dose may be in already}
  - {of: [noradrenaline], most_doses: 1, advice_only: true, why: it may be running already}

timers:
  - advise: oxygen
    why: the saturation is low
    after: [hypoxia]
    restart: false
    resolved_by: [hypoxia]
    due_s: 60
    until_s: 240
  - advise: lactate
    why: it shows how poor the perfusion is
    after: [sepsis]
    at_most: {lactate: 0, blood_gas: 0}
    due_s: 300
    until_s: 600
  - advise: blood_cultures
    why: they are best taken before the antibiotic
    after: [sepsis]
    at_most: {antibiotic: 0}
    due_s: 240
    until_s: 480
  - advise: antibiotic
    why: these are signs of sepsis
    during: [pulse, rosc]
    after: [sepsis, fever, hypotension, high_lactate]
    restart: false
    prepare_s: 60
    due_s: 480
  - advise: antibiotic
    why: the cultures are taken
    during: [pulse, rosc]
    after: [blood_cultures]
    prepare_s: 0
    due_s: 240
  - advise: fluids
    why: the blood pressure is low, or the lactate high
    during: [pulse, rosc]
    after: [hypotension, high_lactate]
    restart: false
    needs: [hypoperfused]
    at_most: {fluids: 0}
    prepare_s: 0
    due_s: 150
  - advise: fluids
    why: the blood pressure is still low
    during: [pulse, rosc]
    after: [hypotension]
    restart: false
    needs: [hypotension]
    unless: [noradrenaline]
    at_least: {fluids: 1}
    at_most: {fluids: {aha: 1, erc: 2}}
    prepare_s: 60
    due_s: 240
  - advise: noradrenaline
    why: the blood pressure is still low despite fluid
    during: [pulse, rosc]
    after: [hypotension]
    met_by: [fluids, adrenaline_infusion]
    restart: false
    needs: [hypotension]
    at_least: {fluids: {aha: 1, erc: 2}}
    prepare_s: 30
    due_s: 240

key_times:
  - {concept: lactate, instead: [blood_gas], after: [sepsis, fever, hypotension], within_s: 3600}
  - {concept: blood_cultures, after: [sepsis, fever, hypotension], within_s: 3600}
  - {concept: antibiotic, after: [sepsis, fever, hypotension], within_s: 3600}

course:
  steps:
    - order: any
      steps: [saturation, blood_pressure, temperature, heart_rate, {chance: 0.6, steps: [respiratory_rate]}, {chance: 0.5, steps: [auscultation]}]
    - sepsis
    - {order: any, steps: [iv_access, {chance: 0.7, steps: [oxygen]}, {chance: 0.6, steps: [call_help]}]}
    - {order: any, steps: [lactate, fluids, {steps: [blood_cultures, {chance: 0.6, steps: [allergy_check]}, antibiotic]}]}
    - {chance: 0.6, steps: [urine_output]}
    - {times: [0, 2], wait_s: 240, steps: [blood_pressure, fluids]}
    - {chance: 0.5, wait_s: 180, steps: [blood_pressure, noradrenaline]}
    - {chance: 0.1, steps: [collapse, non_shockable_arrest]}
    - {order: any, steps: [blood_pressure, critical_care]}
