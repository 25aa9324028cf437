# For simulation teaching only. No clinician has reviewed this pack.
id: cardiac-arrest
title: Cardiac arrest, from CPR and an AED to advanced life support
source:
  aha: AHA Adult Cardiac Arrest Algorithm, 2020
  erc: ERC / Resuscitation Council UK Adult Advanced Life Support, 2021
unconfirmed:
  - The 2025 edition could not be read
  - The targets for compressions and adrenaline
include: [arrest]
expects_arrest: true

checklist:
  - {concept: responsiveness, text: Checks for a response}
  - {concept: open_airway, text: Opens the airway}
  - {concept: breathing_check, text: Checks for breathing}
  - {concept: pulse_check, text: Checks for a pulse}
  - {concept: call_help, text: Calls for help}
  - {concept: request_aed, unless: [pads], text: Sends for a defibrillator}
  - {concept: compressions, text: Starts chest compressions}
  - {concept: bag_mask, unless: [rescue_breaths], text: Ventilates}
  - {concept: oxygen, text: Gives oxygen}
  - {concept: aed_on, text: Switches the defibrillator on}
  - {concept: pads, text: Attaches the pads}
  - {concept: rhythm_check, text: Checks the rhythm}
  - {concept: defib_charge, during: [shockable], text: Charges the defibrillator}
  - {concept: stand_clear, during: [shockable], text: Clears the patient}
  - {concept: shock, during: [shockable], text: Gives the first shock}
  - {concept: compressions, nth: 2, optional: true, text: Resumes compressions}
  - {concept: assign_roles, text: Assigns roles}
  - {concept: iv_access, during: [arrest, shockable, non_shockable], for_s: 120, text: Gains IV or IO access}
  - {concept: rhythm_check, nth: 2, optional: true, text: Checks the rhythm again}
  - {concept: swap_compressor, during: [arrest, shockable, non_shockable], for_s: 120, text: Changes the compressor}
  - {concept: shock, nth: 2, optional: true, text: Gives the second shock}
  - {concept: shock, nth: 3, optional: true, text: Gives the third shock}
  - {concept: adrenaline, optional: true, routes: [IV], text: Gives adrenaline IV/IO}
  - {concept: amiodarone, optional: true, unless: [lidocaine], routes: [IV], text: Gives amiodarone IV/IO}
  - {concept: intubation, optional: true, text: Secures the airway}
  - {concept: capnography, after: [intubation], text: Uses capnography}
  - {concept: reversible_causes, during: [arrest, shockable, non_shockable], for_s: 120, text: Reviews the reversible causes}
  - {concept: blood_gas, optional: true, text: Takes a blood gas}
  - {concept: adrenaline, nth: 2, optional: true, routes: [IV], text: Repeats adrenaline}
  - {concept: rosc, optional: true, text: Recognises the return of circulation}
  - {concept: blood_pressure, during: [rosc], text: Measures the blood pressure}
  - {concept: saturation, during: [rosc], text: Measures the oxygen saturation}
  - {concept: ecg, during: [rosc], text: Records a 12-lead ECG}
  - {concept: critical_care, during: [rosc], text: Arranges critical care}

key_times:
  - {concept: iv_access, title: IV or IO access, after: [no_pulse, cardiac_arrest, compressions]}

course:
  order: one
  steps:
    - steps:  # basic life support with an AED
        - responsiveness
        - {order: any, steps: [pulse_check, breathing_check]}
        - {chance: 0.5, steps: [call_help, request_aed]}
        - compressions
        - {wait_s: 15, steps: [bag_mask]}
        - {order: any, steps: [aed_on, pads]}
        - times: [1, 2]
          steps: [rhythm_check, stand_clear, shock, compressions, {wait_s: 100, steps: [rescue_breaths]}]
    - steps: [{chance: 0.6, steps: [responsiveness]}, collapse, shockable_arrest]
    - steps:
        - {chance: 0.6, steps: [responsiveness]}
        - collapse
        - {order: one, steps: [shockable_arrest, non_shockable_arrest]}
