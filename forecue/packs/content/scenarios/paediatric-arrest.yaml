# For simulation teaching only. No clinician has reviewed this pack.
id: paediatric-arrest
title: Cardiac arrest in a child
source:
  aha: AHA Pediatric Cardiac Arrest and Bradycardia Algorithms, 2020
  erc: ERC / Resuscitation Council UK Paediatric Life Support, 2021
unconfirmed:
  - Doses were checked against summaries of the 2010 and 2015 editions. The 2025 edition could not be read.
  - The caps of 200 J on a shock and of 150 mg on a later dose of amiodarone
  - The delays before advice falls due are forecue's own choice, as are the targets for ventilation and access
include: [arrest]
expects_arrest: true
patient: {group: child}

checklist:
  - {concept: responsiveness, text: Checks for a response}
  - {concept: call_help, text: Calls for help}
  - {concept: open_airway, text: Opens the airway}
  - {concept: breathing_check, text: Checks for breathing}
  - {concept: bag_mask, unless: [rescue_breaths], text: Ventilates}
  - {concept: oxygen, text: Gives oxygen}
  - {concept: pulse_check, text: Checks for a pulse}
  - {concept: compressions, during: [arrest, shockable, non_shockable], text: Starts chest compressions}
  - {concept: assign_roles, text: Assigns roles}
  - {concept: weight_check, unless: [weight], text: Finds or estimates the weight}
  - {concept: pads, text: Attaches the pads}
  - {concept: rhythm_check, text: Checks the rhythm}
  - {concept: defib_charge, during: [shockable], text: Charges the defibrillator}
  - {concept: stand_clear, during: [shockable], text: Clears the patient}
  - {concept: shock, during: [shockable], text: Gives the first shock}
  - {concept: iv_access, text: Gains IV or IO access}
  - {concept: adrenaline, optional: true, routes: [IV], text: Gives adrenaline IV/IO}
  - {concept: rhythm_check, nth: 2, optional: true, text: Checks the rhythm again}
  - {concept: swap_compressor, during: [arrest, shockable, non_shockable], for_s: 120, text: Changes the compressor}
  - {concept: shock, nth: 2, optional: true, text: Gives the second shock}
  - {concept: amiodarone, optional: true, unless: [lidocaine], routes: [IV], text: Gives amiodarone IV/IO}
  - {concept: adrenaline, nth: 2, optional: true, routes: [IV], text: Repeats adrenaline}
  - {concept: reversible_causes, during: [arrest, shockable, non_shockable], for_s: 120, text: Reviews the reversible causes}
  - {concept: glucose_check, text: Measures the blood glucose}
  - {concept: intubation, optional: true, text: Secures the airway}
  - {concept: capnography, after: [intubation], text: Uses capnography}
  - {concept: rosc, optional: true, text: Recognises the return of circulation}
  - {concept: blood_pressure, during: [rosc], text: Measures the blood pressure}
  - {concept: critical_care, during: [rosc], text: Arranges critical care}
  - {concept: inform_family, text: Informs the family}

# The doses and energies are those that every pack gives a child, in medicine/doses.yaml.
treatments:
  - {concept: bag_mask, during: [pulse, arrest, shockable, non_shockable], how: with oxygen}
  - {concept: compressions, for_children: true, how: 15:2 at 100-120 a minute}
  - {concept: iv_access, during: [arrest, shockable, non_shockable], how: into a bone if a vein is slow to find}
  - concept: glucose
    during: [pulse, arrest, shockable, non_shockable, rosc]
    dose: {amount: {aha: 25, erc: 20}, unit: g, route: IV}
    interval_s: 300

timers:
  - advise: bag_mask
    why: a child's heart most often fails for lack of oxygen
    during: [pulse, arrest, shockable, non_shockable]
    after: [apnoea, slow_pulse, bradycardia, no_pulse, compressions]
    restart: false
    met_by: [rescue_breaths, intubation, supraglottic]
    unless: [bag_mask, rescue_breaths, intubation, supraglottic]
    due_s: 30
    until_s: 150
  - advise: compressions
    why: the child's rate is still under 60 despite ventilation
    after: [slow_pulse]
    met_by: [bag_mask]
    needs: [slow_pulse, bag_mask]
    due_s: 10
    until_s: 70
  - advise: adrenaline
    why: the child's rate is still under 60 despite ventilation and CPR
    during: [arrest]
    after: [slow_pulse]
    restart: false
    needs: [slow_pulse]
    at_most: {adrenaline: 0}
    prepare_s: 0
    due_s: 30
  - advise: iv_access
    why: adrenaline needs a way in
    during: [arrest, shockable, non_shockable]
    after: [compressions]
    restart: false
    at_most: {adrenaline: 0}
    due_s: 120
    until_s: 300
  - advise: glucose
    why: the blood glucose is low
    during: [pulse, arrest, shockable, non_shockable, rosc]
    after: [hypoglycaemia]
    restart: false
    resolved_by: [hypoglycaemia]
    prepare_s: 0
    due_s: 60

key_times:
  - {concept: bag_mask, title: ventilation, instead: [rescue_breaths], after: [apnoea, slow_pulse, no_pulse], within_s: 60}
  - {concept: iv_access, title: IV or IO access, after: [no_pulse, cardiac_arrest, compressions], within_s: 300}

course:
  steps:
    - responsiveness
    - {order: any, steps: [open_airway, breathing_check, {chance: 0.7, steps: [call_help]}]}
    - {order: any, steps: [bag_mask, {chance: 0.6, steps: [oxygen]}]}
    - collapse
    - {order: any, steps: [{chance: 0.7, steps: [weight_check]}, {chance: 0.7, steps: [iv_access]}]}
    - {order: one, steps: [non_shockable_arrest, non_shockable_arrest, shockable_arrest]}
    - {order: any, steps: [{chance: 0.6, steps: [glucose_check]}, critical_care, {chance: 0.5, steps: [inform_family]}]}
