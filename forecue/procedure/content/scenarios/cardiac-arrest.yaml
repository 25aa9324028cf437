# For simulation teaching only. No clinician has reviewed this pack.
id: cardiac-arrest
title: Cardiac arrest, from CPR and an AED to advanced life support
source:
  aha: AHA Adult Cardiac Arrest Algorithm, 2020
  erc: ERC / Resuscitation Council UK Adult Advanced Life Support, 2021
include: [arrest]
expects_arrest: true

checklist:
  - {concept: responsiveness, text: Checks for a response}
  - {concept: open_airway, text: Opens the airway}
  - {concept: breathing_check, text: Checks for breathing}
  - {concept: pulse_check, text: Checks for a pulse}
  - {concept: call_help, text: Calls for help}
  - {concept: request_aed, text: Sends for a defibrillator}
  - {concept: compressions, text: Starts chest compressions}
  - {concept: bag_mask, text: Ventilates}
  - {concept: oxygen, text: Gives oxygen}
  - {concept: aed_on, text: Switches the defibrillator on}
  - {concept: pads, text: Attaches the pads}
  - {concept: rhythm_check, text: Checks the rhythm}
  - {concept: defib_charge, text: Charges the defibrillator}
  - {concept: stand_clear, text: Clears the patient}
  - {concept: shock, text: Gives the first shock}
  - {concept: compressions, nth: 2, text: Resumes compressions}
  - {concept: assign_roles, text: Assigns roles}
  - {concept: iv_access, text: Gains IV or IO access}
  - {concept: rhythm_check, nth: 2, text: Checks the rhythm after two minutes}
  - {concept: swap_compressor, text: Changes the compressor}
  - {concept: shock, nth: 2, text: Gives the second shock}
  - {concept: shock, nth: 3, text: Gives the third shock}
  - concept: adrenaline
    text: {aha: Gives adrenaline 1 mg IV/IO after shock 2, erc: Gives adrenaline 1 mg IV/IO after shock 3}
  - {concept: amiodarone, text: Gives amiodarone 300 mg IV/IO after shock 3}
  - {concept: intubation, text: Secures the airway}
  - {concept: capnography, text: Uses capnography}
  - {concept: reversible_causes, text: Reviews the reversible causes}
  - {concept: blood_gas, text: Takes a blood gas}
  - {concept: adrenaline, nth: 2, text: Repeats adrenaline after 3 to 5 minutes}
  - {concept: rosc, text: Recognises the return of circulation}
  - {concept: blood_pressure, text: Measures the blood pressure}
  - concept: saturation
    text: {aha: Aims for a saturation of 92-98%, erc: Aims for a saturation of 94-98%}
  - {concept: ecg, text: Records a 12-lead ECG}
  - {concept: critical_care, text: Arranges critical care}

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
