# For simulation teaching only. No clinician has reviewed this pack.
id: seizure
title: A prolonged seizure and status epilepticus
source:
  aha: American Epilepsy Society guideline 2016, with the AHA 2020 guidelines for arrest
  erc: NICE epilepsy guideline 2022, with the ERC / Resuscitation Council UK 2021 guidelines for arrest
unconfirmed:
  - Doses were checked against summaries. The guidelines themselves could not be read.
  - The caps on levetiracetam and phenytoin, and 4 g of magnesium in eclampsia
  - The delays before advice falls due are forecue's own choice, as is the target for the glucose check
include: [arrest]

concepts:
  status_epilepticus:
    label: seizure of 5 minutes or more
    kind: finding
    implies: [seizure]
    phrases: [status epilepticus]
    stated: [been seizing|fitting|convulsing (now) for (about|over|nearly|around) <5-180> minutes]

checklist:
  - {concept: seizure, text: Recognises the seizure}
  - {concept: time_seizure, text: Times the seizure}
  - {concept: call_help, text: Calls for help}
  - {concept: airway_check, unless: [open_airway], text: Assesses the airway}
  - {concept: recovery_position, text: Turns the patient on one side}
  - {concept: suction, optional: true, text: Suctions the airway}
  - {concept: oxygen, text: Gives oxygen}
  - {concept: saturation, text: Measures the oxygen saturation}
  - {concept: monitor, text: Attaches the monitor}
  - {concept: blood_pressure, text: Measures the blood pressure}
  - {concept: glucose_check, text: Measures the blood glucose}
  - {concept: glucose, after: [hypoglycaemia], unless: [glucagon], routes: [IV], text: Gives glucose IV}
  - {concept: iv_access, text: Gains IV access}
  - {concept: bloods, text: Sends blood tests}
  - {concept: history, text: Asks what happened}
  - {concept: drug_chart, text: Reviews the drugs}
  - {concept: sedative, optional: true, text: Gives a sedative for the seizure}
  - {concept: respiratory_rate, unless: [breathing_check], text: Counts the respiratory rate}
  - {concept: sedative, nth: 2, optional: true, text: Gives a second dose of sedative}
  - {concept: anticonvulsant, optional: true, routes: [IV], text: Gives a second-line anticonvulsant IV}
  - {concept: magnesium, after: [eclampsia], text: Gives magnesium}
  - {concept: temperature, text: Measures the temperature}
  - {concept: pupils, text: Checks the pupils}
  - {concept: responsiveness, text: Checks the level of consciousness}
  - {concept: critical_care, after: [anticonvulsant, intubation], text: Arranges critical care}
  - {concept: compressions, during: [arrest, shockable, non_shockable], text: Starts compressions}
  - {concept: shock, during: [shockable], text: Defibrillates}
  - {concept: adrenaline, optional: true, routes: [IV], text: Gives adrenaline IV/IO}

treatments:
  - {concept: oxygen, how: high flow}
  - {concept: glucose_check}
  - {concept: bag_mask, how: with oxygen}
  - concept: sedative
    drug: lorazepam
    needs: [seizure]
    dose: {amount: 4, unit: mg, route: IV}
    how:
      aha: or midazolam 10 mg IM if there is no line
      erc: or midazolam 10 mg buccal if there is no line
    preparation_s: 60
  - {concept: anticonvulsant, drug: levetiracetam, dose: {amount: 60, unit: mg, per: kg, route: IV}, cap: 4500, how: over 10 minutes, preparation_s: 180}
  - concept: anticonvulsant
    drug: {aha: fosphenytoin, erc: phenytoin}
    dose: {amount: 20, unit: mg, per: kg, route: IV}
    cap: {aha: 1500, erc: 2000}
    how:
      aha: in phenytoin equivalents, at most 150 mg a minute
      erc: at most 50 mg a minute
    preparation_s: 180
  - {concept: magnesium, dose: {amount: 4, unit: g, route: IV}, how: over 5 to 20 minutes}
  - concept: glucose
    dose: {amount: {aha: 25, erc: 20}, unit: g, route: IV}
    how: {aha: as 50 mL of 50%, erc: as 100 mL of 20% or 200 mL of 10%}
    interval_s: 300

rules:
  - {of: [anticonvulsant], most_doses: 1, advice_only: true, why: an expert decides on more}
  - {of: [magnesium], most_doses: 1, advice_only: true, why: there is one loading dose}
  # These also count a dose whose drug went unnamed.
  - {of: [sedative], interval_s: 300, advice_only: true, why: it is repeated after 5 minutes}
  - {of: [sedative], most_doses: 2, advice_only: true, why: two doses are followed by a second-line drug}

timers:
  - advise: oxygen
    why: a seizure starves the brain of oxygen
    after: [seizure, hypoxia]
    restart: false
    needs: [seizure]
    at_most: {bag_mask: 0}
    due_s: 120
    until_s: 300
  - advise: glucose_check
    why: low glucose can cause a seizure
    after: [seizure]
    restart: false
    at_most: {glucose_check: 0}
    due_s: 180
    until_s: 600
  - advise: glucose
    why: the blood glucose is low
    after: [hypoglycaemia]
    restart: false
    met_by: [glucagon]
    resolved_by: [hypoglycaemia]
    prepare_s: 0
    due_s: 60
  - advise: bag_mask
    why: breathing is inadequate
    after: [slow_breathing, apnoea]
    restart: false
    resolved_by: [slow_breathing, apnoea]
    due_s: 20
    until_s: 240
  - advise: magnesium
    why: magnesium comes first in eclampsia
    after: [eclampsia]
    prepare_s: 0
    due_s: 60
  - advise: sedative
    why: the seizure has lasted 5 minutes
    after: [seizure]
    restart: false
    at_most: {sedative: 0}
    prepare_s: 180
    due_s: 300
  - advise: sedative
    why: the seizure has lasted 5 minutes
    after: [status_epilepticus]
    restart: false
    at_most: {sedative: 0}
    prepare_s: 0
    due_s: 90
  - advise: sedative
    why: the seizure goes on, or has come back
    after: [seizure]
    at_least: {seizure: 2}
    at_most: {sedative: 1}
    prepare_s: 0
    due_s: 60
  - advise: sedative
    why: the seizure goes on after the first dose
    after: [sedative]
    at_most: {sedative: 1}
    prepare_s: 240
    due_s: {aha: 330, erc: 420}
  - advise: anticonvulsant
    why: two doses of a benzodiazepine have not stopped the seizure
    after: [sedative]
    needs: [seizure]
    at_least: {sedative: 2}
    prepare_s: 30
    due_s: 330
  - advise: anticonvulsant
    why: the seizure has lasted 20 minutes
    after: [seizure]
    restart: false
    needs: [seizure]
    prepare_s: 900
    due_s: 1200

key_times:
  - {concept: glucose_check, after: [seizure], within_s: 300}
  - {concept: sedative, title: first sedative, after: [seizure], within_s: 600}
  - {concept: anticonvulsant, after: [seizure], within_s: 1800}

course:
  steps:
    - seizure
    - order: any
      steps: [oxygen, call_help, {chance: 0.7, steps: [time_seizure]}, {chance: 0.6, steps: [recovery_position]}, {chance: 0.3, steps: [suction]}]
    - {order: any, steps: [glucose_check, iv_access, {chance: 0.7, steps: [saturation]}, {chance: 0.5, steps: [blood_pressure]}]}
    - {wait_s: 60, steps: [sedative]}
    - {order: any, steps: [{chance: 0.6, steps: [bloods]}, {chance: 0.5, steps: [respiratory_rate]}]}
    - chance: 0.7
      wait_s: 240
      steps: [sedative, {chance: 0.7, wait_s: 180, steps: [anticonvulsant, critical_care]}]
    - {chance: 0.05, steps: [collapse, non_shockable_arrest]}
    - {order: any, steps: [responsiveness, {chance: 0.5, steps: [pupils]}, {chance: 0.5, steps: [temperature]}]}
