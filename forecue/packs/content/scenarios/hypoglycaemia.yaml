# For simulation teaching only. No clinician has reviewed this pack.
id: hypoglycaemia
title: Severe hypoglycaemia after surgery
source:
  aha: US diabetes guidance, with the AHA 2020 guidelines for arrest
  erc: UK hospital hypoglycaemia guidance 2021, with the ERC / Resuscitation Council UK 2021 guidelines for arrest
unconfirmed:
  - aha: The threshold of 70 mg/dL, the dose of dextrose and the time of the next check
    erc: Doses were checked against one hospital's guidance and one formulary
  - The delays before advice falls due are forecue's own choice, as are the targets
include: [arrest]
diagnosis: hypoglycaemia

checklist:
  - {concept: history, text: Asks what happened}
  - {concept: responsiveness, text: Checks for a response}
  - {concept: unresponsive, text: Notices the reduced consciousness}
  - {concept: sweating, optional: true, text: Notices the sweating}
  - {concept: call_help, text: Calls for help}
  - {concept: assign_roles, text: Assigns roles}
  - {concept: airway_check, text: Assesses the airway}
  - {concept: open_airway, after: [unresponsive], text: Opens the airway}
  - {concept: recovery_position, after: [unresponsive], text: Positions the patient safely}
  - {concept: respiratory_rate, text: Counts the respiratory rate}
  - {concept: saturation, text: Measures the oxygen saturation}
  - {concept: oxygen, text: Gives oxygen}
  - {concept: auscultation, text: Listens to the chest}
  - {concept: monitor, text: Attaches the monitor}
  - {concept: pulse_check, text: Checks the pulse}
  - {concept: blood_pressure, text: Measures the blood pressure}
  - {concept: pupils, text: Checks the pupils}
  - {concept: temperature, text: Measures the temperature}
  - {concept: glucose_check, text: Measures the blood glucose}
  - concept: hypoglycaemia
    text: {aha: Finds a glucose under 70 mg/dL, erc: Finds a glucose under 4.0 mmol/L}
  - {concept: drug_chart, text: Reviews the insulin given}
  - {concept: stop_insulin, optional: true, text: Stops any insulin infusion}
  - {concept: iv_access, text: Gains IV access}
  - concept: glucose
    routes: [IV]
    after: [unresponsive, seizure]
    unless: [glucagon]
    text: {aha: Gives dextrose IV, erc: Gives glucose IV}
  - {concept: glucagon, unless: [iv_access, glucose], text: Gives glucagon}
  - {concept: bloods, text: Sends blood tests}
  - {concept: responsiveness, nth: 2, text: Checks the level of consciousness again}
  - {concept: glucose_check, nth: 2, optional: true, text: Measures the glucose again}
  - {concept: glucose, nth: 2, optional: true, text: Repeats glucose}
  - {concept: blood_pressure, nth: 2, text: Measures the blood pressure again}
  - {concept: carbohydrate, optional: true, text: Gives long-acting carbohydrate}
  - {concept: observation, text: Plans further glucose checks}
  - {concept: expert_advice, text: Involves the diabetes team}
  - {concept: summarise, text: Summarises for the team}
  - {concept: document, text: Records the event}

treatments:
  - concept: glucose
    without: unresponsive
    dose: {amount: 15, unit: g, route: oral}
    how: if the patient can swallow
    interval_s: 300
  - concept: glucose
    during: [pulse, rosc]
    dose: {amount: {aha: 25, erc: 20}, unit: g, route: IV}
    how:
      aha: as 50 mL of 50%
      erc: as 100 mL of 20% or 200 mL of 10%, over 15 minutes
    preparation_s: 60
    interval_s: 300
  - concept: glucose_check

timers:
  - advise: glucose_check
    why: low glucose can cause these signs
    after: [unresponsive, sweating, seizure]
    restart: false
    at_most: {glucose_check: 0}
    due_s: 30
  - advise: glucose
    why: the blood glucose is low
    during: [pulse, rosc]
    after: [hypoglycaemia]
    resolved_by: [hypoglycaemia]
    at_most: {glucose: 0}
    restart: false
    prepare_s: 0
    due_s: 30
  - advise: glucose
    why: the blood glucose is still low
    after: [glucose_check]
    at_least: {glucose: 1, hypoglycaemia: 2}
    resolved_by: [hypoglycaemia]
    prepare_s: 0
    until_s: 180
  - advise: glucose
    why: the blood glucose is still low
    after: [hypoglycaemia]
    needs: [hypoglycaemia]
    at_least: {glucose: 1}
    due_s: 90
    until_s: 210
  - advise: glucose_check
    why:
      aha: 15 minutes have passed since treatment
      erc: 10 minutes have passed since treatment
    after: [glucose, glucagon]
    due_s: {aha: 900, erc: 600}
    until_s: 1500

key_times:
  - {concept: glucose_check, after: [unresponsive, sweating, seizure], within_s: 180}

course:
  steps:
    - {order: any, steps: [responsiveness, {chance: 0.6, steps: [sweating]}, {chance: 0.5, steps: [pulse_check]}]}
    - order: any
      steps:
        - call_help
        - blood_pressure
        - {chance: 0.7, steps: [oxygen]}
        - {chance: 0.6, steps: [pupils]}
        - {chance: 0.5, steps: [saturation]}
    - glucose_check
    - hypoglycaemia
    - {order: any, steps: [{chance: 0.6, steps: [iv_access]}, {chance: 0.4, steps: [stop_insulin]}]}
    - {chance: 0.1, steps: [glucagon, iv_access]}
    - glucose
    - {chance: 0.4, wait_s: 600, steps: [glucose_check, hypoglycaemia, glucose]}
    - {wait_s: 600, steps: [glucose_check]}
    - {order: any, steps: [blood_pressure, {chance: 0.5, steps: [carbohydrate]}, observation]}
