# For simulation teaching only. No clinician has reviewed this pack.
id: bradycardia
title: Severe bradycardia, which can become VF or asystole
source:
  aha: AHA Adult Bradycardia and Cardiac Arrest Algorithms, 2020
  erc: ERC / Resuscitation Council UK Adult Advanced Life Support, 2021
unconfirmed:
  - The 2025 edition could not be read
  - The rate of pacing
  - The delays before advice falls due are forecue's own choice, as are the targets
include: [arrest]
expects_arrest: true

states:
  broad_block: {all: [high_grade_block, broad_complex]}

checklist:
  - {concept: history, text: Asks what happened}
  - {concept: responsiveness, text: Checks the level of consciousness}
  - {concept: monitor, text: Attaches the monitor}
  - {concept: heart_rate, text: Reads the heart rate}
  - {concept: bradycardia, text: Declares bradycardia}
  - {concept: saturation, text: Measures the oxygen saturation}
  - {concept: oxygen, text: Gives oxygen}
  - {concept: blood_pressure, text: Measures the blood pressure}
  - {concept: adverse_signs, text: Looks for adverse signs}
  - {concept: auscultation, text: Listens to the chest}
  - {concept: iv_access, text: Gains IV access}
  - {concept: ecg, text: Records a 12-lead ECG}
  - {concept: drug_chart, text: Reviews the drugs}
  - {concept: call_help, text: Calls for help}
  - {concept: atropine, routes: [IV], unless: [pacing], text: Gives atropine IV}
  - {concept: pads, text: Attaches the pads}
  - {concept: blood_pressure, nth: 2, text: Measures the blood pressure again}
  - {concept: atropine, nth: 2, optional: true, text: Repeats atropine}
  - {concept: pacing, optional: true, text: Starts pacing}
  - {concept: confirm_capture, after: [pacing], text: Confirms capture by the pulse}
  - {concept: pulse_check, during: [arrest, shockable, non_shockable], text: Checks for a pulse}
  - {concept: compressions, during: [arrest, shockable, non_shockable], text: Starts compressions}
  - {concept: assign_roles, during: [arrest, shockable, non_shockable], text: Assigns roles}
  - {concept: bag_mask, during: [arrest, shockable, non_shockable], text: Ventilates}
  - {concept: defib_charge, during: [shockable], text: Charges the defibrillator}
  - {concept: stand_clear, during: [shockable], text: Clears the patient}
  - {concept: shock, during: [shockable], text: Gives a shock}
  - {concept: compressions, nth: 2, optional: true, text: Resumes compressions}
  - {concept: rhythm_check, optional: true, text: Checks the rhythm}
  - {concept: adrenaline, optional: true, routes: [IV], text: Gives adrenaline IV/IO}
  - {concept: amiodarone, optional: true, unless: [lidocaine], routes: [IV], text: Gives amiodarone IV/IO}
  - {concept: intubation, optional: true, text: Secures the airway}
  - {concept: reversible_causes, during: [arrest, shockable, non_shockable], for_s: 120, text: Reviews the reversible causes}
  - {concept: rosc, optional: true, text: Recognises the return of circulation}
  - {concept: expert_advice, text: Involves cardiology}
  - {concept: critical_care, text: Arranges critical care}

treatments:
  - concept: atropine
    dose:
      aha: {amount: 1, unit: mg, route: IV}
      erc: {amount: 500, unit: micrograms, route: IV}
    preparation_s: 30
  - concept: pads
    preparation_s: 30
  - concept: pacing
    how: at 60-80 a minute, and confirm capture by the pulse
    preparation_s: 90
  - concept: blood_pressure
  - {concept: bag_mask, for_children: true, how: with oxygen}
  - {concept: compressions, for_children: true, how: 15:2 at 100-120 a minute}

never:
  aha: []
  erc:
    - concept: atropine
      finding: broad_block
      why: atropine is avoided in broad-complex high-grade block

timers:
  - advise: bag_mask
    why: a child's slow heart is most often short of oxygen
    after: [slow_pulse, bradycardia]
    restart: false
    resolved_by: [bradycardia, slow_pulse]
    due_s: 10
    until_s: 120
  - advise: compressions
    why: the child's rate is still under 60 despite ventilation
    after: [slow_pulse]
    needs: [slow_pulse]
    at_least: {bag_mask: 1}
    due_s: 5
    until_s: 60
  - advise: atropine
    why: the heart rate is slow
    after: [bradycardia, slow_pulse]
    at_most: {atropine: 0, pacing: 0}
    resolved_by: [bradycardia, slow_pulse]
    prepare_s: 0
  - advise: atropine
    why: bradycardia with a low blood pressure
    after: [bradycardia, hypotension]
    needs: [bradycardia, hypotension]
    at_most: {pacing: 0}
    resolved_by: [bradycardia, slow_pulse]
    prepare_s: 0
    due_s: 20
    until_s: 330
  - advise: atropine
    why: a slow heart rate with a low blood pressure
    after: [slow_pulse, hypotension]
    needs: [slow_pulse, hypotension]
    at_most: {pacing: 0}
    resolved_by: [bradycardia, slow_pulse]
    prepare_s: 0
    due_s: 20
    until_s: 330
  - advise: atropine
    why: it is repeated every 3 to 5 minutes while the bradycardia persists
    after: [atropine]
    at_most: {pacing: 0}
    resolved_by: [bradycardia, slow_pulse, hypotension]
    prepare_s: 150
    until_s: 330
  - advise: pacing
    why: two doses of atropine have been given
    after: [atropine]
    at_least: {atropine: 2}
    resolved_by: [bradycardia, slow_pulse, hypotension]
    prepare_s: 30
  - advise: pacing
    why: atropine is unreliable here
    after: [transplant, high_grade_block]
    resolved_by: [bradycardia, slow_pulse]
    prepare_s: 0
  - advise: blood_pressure
    why: it decides whether the bradycardia needs treating
    after: [bradycardia]
    restart: false
    at_most: {blood_pressure: 0}
    due_s: 45
    until_s: 180

key_times:
  - {concept: blood_pressure, after: [bradycardia, slow_pulse], within_s: 120}
  - {concept: pacing, instead: [chronotrope, adrenaline_infusion], after: [bradycardia, slow_pulse]}

course:
  steps:
    - bradycardia
    - order: any
      steps:
        - oxygen
        - blood_pressure
        - {chance: 0.5, steps: [iv_access]}
        - {chance: 0.4, steps: [saturation]}
        - {chance: 0.3, steps: [ecg]}
        - {chance: 0.3, steps: [auscultation]}
    - atropine
    - {order: any, steps: [pads, {chance: 0.4, steps: [call_help]}, {chance: 0.3, steps: [fluids]}]}
    - {times: [0, 1], wait_s: 140, steps: [blood_pressure, atropine]}
    - order: one
      steps:
        - steps: [pacing, pulse_check, blood_pressure, expert_advice]
        - steps: [collapse, shockable_arrest]
        - steps: [collapse, non_shockable_arrest]
