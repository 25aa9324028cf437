# For simulation teaching only. No clinician has reviewed this pack.
id: opioid-overdose
title: Opioid overdose after surgery
source:
  aha: US naloxone labelling, with the AHA 2020 guidelines for arrest
  erc: UK naloxone labelling, with the ERC / Resuscitation Council UK 2021 guidelines for arrest
unconfirmed:
  - aha: The dose of naloxone was checked against one undated monograph
    erc: The UK dose of naloxone
  - The delays before advice falls due are forecue's own choice, as are the targets
include: [arrest]
diagnosis: opioid_overdose

checklist:
  - {concept: history, text: Asks what happened}
  - {concept: responsiveness, text: Checks for a response}
  - {concept: unresponsive, text: Notices the reduced consciousness}
  - {concept: call_help, text: Calls for help}
  - {concept: airway_check, text: Assesses the airway}
  - {concept: open_airway, text: Opens the airway}
  - {concept: airway_adjunct, optional: true, text: Places an airway adjunct}
  - {concept: suction, optional: true, text: Suctions the airway}
  - {concept: breathing_check, text: Checks for breathing}
  - {concept: respiratory_rate, text: Counts the respiratory rate}
  - {concept: saturation, text: Measures the oxygen saturation}
  - {concept: oxygen, text: Gives high-flow oxygen}
  - {concept: bag_mask, after: [slow_breathing, apnoea, hypoxia], text: Ventilates with a bag and mask}
  - {concept: auscultation, text: Listens to the chest}
  - {concept: pulse_check, text: Checks for a pulse}
  - {concept: monitor, text: Attaches the monitor}
  - {concept: blood_pressure, text: Measures the blood pressure}
  - {concept: iv_access, text: Confirms IV access}
  - {concept: pupils, text: Checks the pupils}
  - {concept: glucose_check, text: Measures the blood glucose}
  - {concept: drug_chart, text: Reviews the opioids given}
  - {concept: opioid_overdose, text: Declares opioid overdose}
  - {concept: stop_opioid, text: Stops the opioid}
  - {concept: assign_roles, text: Assigns roles}
  - {concept: naloxone, text: Gives naloxone}
  - {concept: respiratory_rate, nth: 2, text: Counts the respiratory rate again}
  - {concept: naloxone, nth: 2, optional: true, text: Repeats naloxone}
  - {concept: saturation, nth: 2, text: Measures the saturation again}
  - {concept: capnography, text: Uses capnography}
  - {concept: blood_gas, text: Takes a blood gas}
  - {concept: naloxone_infusion, optional: true, text: Starts a naloxone infusion}
  - {concept: observation, text: Plans to watch for re-sedation}
  - {concept: expert_advice, text: Involves the pain team}
  - {concept: critical_care, text: Arranges closer care}
  - {concept: document, text: Records the event}

treatments:
  - concept: naloxone
    during: [pulse, rosc]
    dose:
      aha: {amount: 0.1, unit: mg, route: IV}
      erc: {amount: 100, unit: micrograms, route: IV}
    how: titrated to breathing, and keep ventilating
    preparation_s: 60
    interval_s: 120
  - concept: bag_mask
    how: with oxygen
    preparation_s: 20
  - concept: oxygen
    how: high flow

timers:
  - advise: bag_mask
    why: breathing is inadequate
    after: [slow_breathing, apnoea]
    restart: false
    resolved_by: [slow_breathing, apnoea]
    due_s: 15
    until_s: 240
  - advise: oxygen
    why: the saturation is low
    after: [hypoxia]
    restart: false
    at_most: {bag_mask: 0}
    resolved_by: [hypoxia]
    due_s: 30
    until_s: 180
  - advise: naloxone
    why: an opioid may be the cause
    after: [opioid_overdose, slow_breathing, apnoea, pupils, bag_mask]
    at_most: {naloxone: 0}
    prepare_s: 0
  - advise: naloxone
    why: breathing is still inadequate
    during: [pulse, rosc]
    after: [slow_breathing, apnoea]
    restart: false
    resolved_by: [slow_breathing, apnoea]
    prepare_s: 0
    due_s: 30
    until_s: 300
  - advise: naloxone
    why: it is repeated after 2 minutes if breathing is still slow
    after: [naloxone]
    resolved_by: [slow_breathing, apnoea, unresponsive]
    prepare_s: 90
    until_s: 210
  - advise: call_help
    why: no call for help has been heard
    after: [bag_mask, apnoea]
    restart: false
    due_s: 90
    until_s: 240

key_times:
  - {concept: bag_mask, title: ventilation, instead: [rescue_breaths], after: [slow_breathing, apnoea], within_s: 120}

course:
  steps:
    - {order: any, steps: [responsiveness, respiratory_rate, saturation, {chance: 0.5, steps: [pulse_check]}]}
    - {order: any, steps: [open_airway, oxygen, call_help, {chance: 0.7, steps: [stop_opioid]}]}
    - {order: any, steps: [bag_mask, pupils, {chance: 0.5, steps: [blood_pressure]}, {chance: 0.3, steps: [iv_access]}]}
    - naloxone
    - {order: any, steps: [{chance: 0.6, steps: [glucose_check]}, {chance: 0.4, steps: [auscultation]}]}
    - {times: [0, 2], wait_s: 100, steps: [respiratory_rate, naloxone]}
    - {chance: 0.1, steps: [collapse, non_shockable_arrest]}
    - {order: any, steps: [respiratory_rate, saturation, blood_pressure]}
    - {order: any, steps: [observation, {chance: 0.3, steps: [naloxone_infusion]}]}
