# For simulation teaching only. No clinician has reviewed this pack.
id: anaphylaxis
title: Severe anaphylaxis
source:
  aha: World Allergy Organization protocol, with the AHA 2020 guidelines for arrest
  erc: ERC / Resuscitation Council UK anaphylaxis and life support guidelines, 2021
unconfirmed:
  - The 2025 edition could not be read
  - The volume of crystalloid, and the dose of salbutamol
  - The delays before advice falls due are forecue's own choice, as are the targets
include: [arrest]
diagnosis: anaphylaxis

checklist:
  - {concept: history, text: Asks what happened}
  - {concept: drug_chart, text: Reviews the recent drugs}
  - {concept: allergy_check, text: Asks about allergies}
  - {concept: responsiveness, text: Checks the level of consciousness}
  - {concept: airway_check, text: Assesses the airway}
  - {concept: swelling, optional: true, text: Notices swelling or stridor}
  - {concept: rash, optional: true, text: Notices the skin signs}
  - {concept: respiratory_rate, text: Counts the respiratory rate}
  - {concept: saturation, text: Measures the oxygen saturation}
  - {concept: auscultation, text: Listens to the chest}
  - {concept: heart_rate, text: Reads the heart rate}
  - {concept: blood_pressure, text: Measures the blood pressure}
  - {concept: monitor, text: Attaches the monitor}
  - {concept: anaphylaxis, text: Declares anaphylaxis}
  - {concept: stop_trigger, text: Stops the trigger}
  - {concept: call_help, text: Calls for help}
  - {concept: assign_roles, text: Assigns roles}
  - {concept: lie_flat, text: Lays the patient flat}
  - {concept: raise_legs, text: Raises the legs}
  - {concept: oxygen, text: Gives high-flow oxygen}
  - {concept: adrenaline, routes: [IM], text: Gives adrenaline IM}
  - {concept: iv_access, text: Gains large-bore IV access}
  - {concept: fluids, after: [hypotension], text: Gives a bolus of crystalloid}
  - {concept: blood_pressure, nth: 2, text: Measures the blood pressure again}
  - {concept: salbutamol, after: [wheeze], text: Gives salbutamol}
  - {concept: adrenaline, nth: 2, routes: [IM], optional: true, text: Repeats IM adrenaline}
  - {concept: auscultation, nth: 2, after: [wheeze], text: Listens to the chest again}
  - {concept: adrenaline_infusion, optional: true, text: Starts an adrenaline infusion}
  - {concept: intubation, optional: true, text: Secures the airway}
  - {concept: antihistamine, optional: true, text: Gives an antihistamine}
  - {concept: tryptase, text: Sends tryptase}
  - {concept: summarise, text: Summarises for the team}
  - {concept: critical_care, text: Arranges critical care}
  - {concept: document, text: Records the reaction}
  - {concept: inform_family, text: Informs the family}

treatments:
  - concept: adrenaline
    dose:
      aha: {amount: 0.5, unit: mg, route: IM}
      erc: {amount: 500, unit: micrograms, route: IM}
    how: 0.5 mL of 1 mg/mL, into the thigh
    preparation_s: 45
  - concept: fluids
    during: [pulse, rosc]
    dose: {amount: {aha: 1000, erc: 500}, unit: mL, route: IV}
    how: rapidly
    preparation_s: 60
    interval_s: 300
  - concept: oxygen
    how: high flow
  - concept: salbutamol
    dose: {amount: {aha: 2.5, erc: 5}, unit: mg, route: nebulised}
    preparation_s: 60
    interval_s: 900

timers:
  - advise: adrenaline
    why: these are signs of anaphylaxis
    after: [anaphylaxis, hypotension, wheeze, swelling]
    restart: false
    at_most: {adrenaline: 0}
    prepare_s: 0
    due_s: 30
  - advise: adrenaline
    why: anaphylaxis is possible, and adrenaline comes first
    after: [anaphylaxis, rash, hypoxia, stop_trigger, oxygen, blood_pressure, auscultation, call_help]
    at_most: {adrenaline: 0}
    prepare_s: 0
  - advise: adrenaline
    why: it is repeated after 5 minutes if airway, breathing or circulation problems persist
    after: [adrenaline]
    resolved_by: [hypotension, wheeze, swelling]
    prepare_s: 220
    until_s: 900
  - advise: adrenaline
    why: it is repeated after 5 minutes while the blood pressure is low
    after: [adrenaline]
    needs: [hypotension]
    prepare_s: 220
    until_s: 900
  - advise: adrenaline
    why: the blood pressure is still low after the last dose
    after: [hypotension]
    needs: [hypotension]
    at_least: {adrenaline: 1}
    due_s: 20
    until_s: 120
  - advise: adrenaline
    why: the wheeze persists after the last dose
    after: [wheeze]
    needs: [wheeze]
    at_least: {adrenaline: 1}
    due_s: 20
    until_s: 120
  - advise: adrenaline
    why: the airway is still swollen after the last dose
    after: [swelling]
    needs: [swelling]
    at_least: {adrenaline: 1}
    due_s: 20
    until_s: 120
  - advise: fluids
    why: the blood pressure is low
    during: [pulse, rosc]
    after: [hypotension]
    restart: false
    at_least: {adrenaline: 1}
    at_most: {fluids: 0}
    resolved_by: [hypotension]
    prepare_s: 45
    due_s: 90
  - advise: salbutamol
    why: the wheeze persists after adrenaline
    after: [wheeze]
    restart: false
    met_by: [adrenaline]
    needs: [wheeze]
    at_least: {adrenaline: 1}
    at_most: {salbutamol: 0}
    prepare_s: 60
    due_s: 150
  - advise: oxygen
    why: no oxygen has been heard
    after: [anaphylaxis, hypoxia]
    restart: false
    met_by: [bag_mask]
    at_most: {bag_mask: 0}
    due_s: 60
    until_s: 240
  - advise: call_help
    why: no call for help has been heard
    after: [anaphylaxis, adrenaline]
    restart: false
    due_s: 90
    until_s: 240

key_times:
  - {concept: stop_trigger, title: stopping the trigger, after: [anaphylaxis], within_s: 120}
  - {concept: fluids, after: [hypotension], within_s: 600}

course:
  steps:
    - order: any
      steps:
        - blood_pressure
        - saturation
        - {chance: 0.6, steps: [auscultation]}
        - {chance: 0.6, steps: [rash]}
        - {chance: 0.5, steps: [swelling]}
        - {chance: 0.4, steps: [drug_chart]}
    - anaphylaxis
    - {order: any, steps: [stop_trigger, adrenaline, oxygen, call_help, {chance: 0.5, steps: [raise_legs]}]}
    - order: any
      steps: [iv_access, fluids, {chance: 0.5, steps: [auscultation]}, {chance: 0.6, steps: [salbutamol]}]
    - times: [0, 2]
      wait_s: 150
      steps: [blood_pressure, adrenaline, {chance: 0.4, steps: [fluids]}]
    - order: one
      steps:
        - steps: [collapse, non_shockable_arrest]
        - steps: [{chance: 0.3, steps: [intubation]}, blood_pressure, {chance: 0.6, steps: [antihistamine]}, tryptase]
        - steps: [auscultation, blood_pressure, {chance: 0.4, steps: [steroid]}, antihistamine, critical_care]
        - steps: [blood_pressure, {chance: 0.5, steps: [adrenaline_infusion]}, tryptase, critical_care]
