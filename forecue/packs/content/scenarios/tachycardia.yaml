# For simulation teaching only. No clinician has reviewed this pack.
id: tachycardia
title: Tachycardia with a pulse, stable or unstable
source:
  aha: AHA Adult Tachycardia and Cardiac Arrest Algorithms, 2020
  erc: ERC / Resuscitation Council UK Adult Advanced Life Support, 2021
unconfirmed:
  - aha: The 2025 edition could not be read. 200 J for AF follows the 2023 US guideline on AF.
    erc: The energies for SVT and AF. The 2025 edition prefers cardioversion or procainamide in stable VT.
  - Diltiazem and verapamil are advised as for a small adult. The sources give them by weight.
  - The delays before advice falls due are forecue's own choice, as is the target for cardioversion
include: [arrest]
expects_arrest: true

concepts:
  instability:
    label: unstable
    kind: finding
    phrases: [unstable, pulmonary oedema|edema]
    decoys: [unstable angina]

states:
  unstable: {any: [hypotension, unresponsive, instability]}
  fast_rhythm: {any: [tachycardia, svt, af, vt, fast_pulse], unless: [sinus_tachycardia, torsades]}
  narrow: {absent: [broad_complex]}
  maybe_svt:
    any: [svt, tachycardia, fast_pulse]
    unless: [af, irregular_rhythm, broad_complex, vt, torsades, sinus_tachycardia]
  regular_broad: {any: [vt, broad_complex], unless: [torsades, af, irregular_rhythm]}

checklist:
  - {concept: history, text: Asks what happened}
  - {concept: responsiveness, text: Checks the level of consciousness}
  - {concept: monitor, text: Attaches the monitor}
  - {concept: heart_rate, text: Reads the heart rate}
  - {concept: blood_pressure, text: Measures the blood pressure}
  - {concept: saturation, text: Measures the oxygen saturation}
  - {concept: oxygen, after: [hypoxia], text: Gives oxygen}
  - {concept: auscultation, text: Listens to the chest}
  - {concept: iv_access, text: Gains IV access}
  - {concept: ecg, text: Records a 12-lead ECG}
  - {concept: bloods, text: Sends blood tests}
  - {concept: call_help, unless: [expert_advice], text: Calls for help}
  - {concept: vagal_manoeuvre, optional: true, text: Tries a vagal manoeuvre}
  - {concept: adenosine, optional: true, routes: [IV], text: Gives adenosine IV}
  - {concept: adenosine, nth: 2, optional: true, routes: [IV], text: Repeats adenosine}
  - {concept: beta_blocker, optional: true, unless: [calcium_blocker], text: Gives a beta-blocker}
  - {concept: calcium_blocker, optional: true, unless: [beta_blocker], text: Gives a calcium-channel blocker}
  - {concept: pads, after: [hypotension, instability, cardioversion], text: Attaches the pads}
  - {concept: sedative, after: [cardioversion], unless: [unresponsive], text: Sedates the patient}
  - {concept: sync_on, after: [cardioversion], text: Synchronises the defibrillator}
  - {concept: stand_clear, after: [cardioversion, shock], text: Clears the patient}
  - {concept: cardioversion, optional: true, text: Gives a synchronised shock}
  - {concept: amiodarone, optional: true, unless: [procainamide], routes: [IV], text: Gives amiodarone IV}
  - {concept: magnesium, after: [torsades], routes: [IV], text: Gives magnesium IV}
  - {concept: blood_pressure, nth: 2, text: Measures the blood pressure again}
  - {concept: ecg, nth: 2, after: [organised_rhythm], text: Repeats the ECG}
  - {concept: expert_advice, text: Involves cardiology}
  - {concept: compressions, during: [arrest, shockable, non_shockable], text: Starts compressions}
  - {concept: shock, during: [shockable], text: Defibrillates}
  - {concept: adrenaline, optional: true, routes: [IV], text: Gives adrenaline IV/IO}

treatments:
  - {concept: blood_pressure}
  - {concept: ecg}
  - {concept: vagal_manoeuvre, how: such as a modified Valsalva}
  - {concept: cardioversion, after_doses: 1, how: "at a higher energy, synchronised again", preparation_s: 60}
  - concept: cardioversion
    needs: [af]
    how:
      aha: at 200 J, with sedation if awake
      erc: at the highest energy for AF or 70-120 J for flutter, with sedation if awake
    preparation_s: 60
  - concept: cardioversion
    needs: [regular_broad]
    how: {aha: "at 100 J, with sedation if awake", erc: "at 120-150 J, with sedation if awake"}
    preparation_s: 60
  - concept: cardioversion
    how: {aha: "at 100 J, with sedation if awake", erc: "at 70-120 J, with sedation if awake"}
    preparation_s: 60
  - {concept: shock, needs: [torsades], how: "unsynchronised, at the energy for VF"}
  - {concept: adenosine, needs: [transplant], dose: {amount: 3, unit: mg, route: IV}, how: "rapidly, then a flush"}
  - {concept: adenosine, after_doses: 2, dose: {amount: {aha: 12, erc: 18}, unit: mg, route: IV}, how: "rapidly, then a flush"}
  - {concept: adenosine, after_doses: 1, dose: {amount: 12, unit: mg, route: IV}, how: "rapidly, then a flush"}
  - {concept: adenosine, needs: [maybe_svt], dose: {amount: 6, unit: mg, route: IV}, how: "rapidly, then a flush", preparation_s: 45}
  - {concept: beta_blocker, drug: metoprolol, dose: {amount: {aha: 5, erc: 2.5}, unit: mg, route: IV}, how: over 2 minutes}
  - concept: calcium_blocker
    drug: {aha: diltiazem, erc: verapamil}
    dose: {amount: {aha: 15, erc: 5}, unit: mg, route: IV}
    how: over 2 minutes, and not in heart failure
  - concept: amiodarone
    dose: {amount: {aha: 150, erc: 300}, unit: mg, route: IV}
    how: {aha: over 10 minutes, erc: over 10 to 20 minutes}
  - {concept: magnesium, during: [pulse, rosc], dose: {amount: 2, unit: g, route: IV}, how: over 10 minutes}
  - {concept: magnesium, during: [shockable], dose: {amount: 2, unit: g, route: IV/IO}, how: without pausing CPR}

rules:
  - {of: [adenosine], interval_s: 60, advice_only: true, why: the last dose needs a minute to show its effect}
  - {of: [amiodarone], during: [pulse], interval_s: 600, advice_only: true, why: the last dose is still running}
  - {of: [beta_blocker, calcium_blocker], most_doses: 1, advice_only: true, why: an expert decides on more}
  - {of: [magnesium], most_doses: 1, advice_only: true, why: an expert decides on more}
  - {of: [beta_blocker, calcium_blocker], finding: [hypotension], why: it lowers a pressure that is already low}

# "Sinus rhythm" is an organised rhythm. It meets each timer, until a fast rhythm is named again.
timers:
  - advise: blood_pressure
    why: it decides whether the tachycardia is unstable
    after: [tachycardia, svt, af, vt, fast_pulse]
    restart: false
    at_most: {blood_pressure: 0}
    due_s: 60
    until_s: 240
  - advise: ecg
    why: the treatment depends on the rhythm
    after: [tachycardia, fast_pulse]
    restart: false
    unless: [unstable]
    at_most: {ecg: 0}
    due_s: 150
    until_s: 420

  - advise: cardioversion
    why: the tachycardia is unstable
    after: [tachycardia, svt, af, vt, fast_pulse]
    restart: false
    met_by: [organised_rhythm]
    needs: [fast_rhythm, unstable]
    resolved_by: [tachycardia, svt, af, vt, fast_pulse]
    at_most: {cardioversion: 0}
    prepare_s: 0
    due_s: 120
  - advise: cardioversion
    why: the tachycardia is unstable
    after: [hypotension, unresponsive, instability]
    restart: false
    needs: [fast_rhythm, unstable]
    unless: [organised_rhythm]
    resolved_by: [tachycardia, svt, af, vt, fast_pulse]
    at_most: {cardioversion: 0}
    prepare_s: 0
    due_s: 120
  - advise: cardioversion
    why: chest pain may mean that the tachycardia is unstable
    after: [chest_pain]
    needs: [fast_rhythm, chest_pain]
    unless: [organised_rhythm]
    resolved_by: [tachycardia, svt, af, vt, fast_pulse]
    at_most: {cardioversion: 0}
    prepare_s: 0
  - advise: cardioversion
    why: the tachycardia goes on after the last shock
    after: [tachycardia, svt, af, vt, fast_pulse]
    restart: false
    met_by: [organised_rhythm, amiodarone]
    needs: [fast_rhythm, unstable]
    resolved_by: [tachycardia, svt, af, vt, fast_pulse]
    at_least: {cardioversion: 1}
    at_most: {cardioversion: 2}
    prepare_s: 0
    due_s: 60

  - advise: vagal_manoeuvre
    why: it may end a stable SVT
    after: [svt]
    restart: false
    met_by: [organised_rhythm]
    needs: [maybe_svt]
    unless: [unstable]
    resolved_by: [tachycardia, svt, fast_pulse]
    at_most: {vagal_manoeuvre: 0, adenosine: 0, cardioversion: 0}
    due_s: 90
    until_s: 240
  - advise: adenosine
    why: the vagal manoeuvre has not ended the tachycardia
    after: [vagal_manoeuvre]
    met_by: [organised_rhythm, cardioversion]
    needs: [maybe_svt]
    unless: [unstable]
    resolved_by: [tachycardia, svt, fast_pulse]
    at_most: {adenosine: 0}
    prepare_s: 0
    due_s: 120
  - advise: adenosine
    why: the SVT goes on
    after: [svt]
    restart: false
    met_by: [organised_rhythm, cardioversion, vagal_manoeuvre]
    needs: [maybe_svt]
    unless: [unstable]
    resolved_by: [tachycardia, svt, fast_pulse]
    at_most: {adenosine: 0}
    prepare_s: 60
    due_s: 240
  - advise: adenosine
    why: the tachycardia is narrow, and has not been called irregular
    after: [tachycardia, fast_pulse]
    restart: false
    met_by: [organised_rhythm, cardioversion, vagal_manoeuvre]
    needs: [maybe_svt, narrow]
    unless: [unstable]
    resolved_by: [tachycardia, svt, fast_pulse]
    at_most: {adenosine: 0}
    prepare_s: 60
    due_s: 300
  - advise: adenosine
    why: the tachycardia goes on after the last dose
    after: [svt, tachycardia, fast_pulse]
    restart: false
    met_by: [organised_rhythm, cardioversion]
    needs: [maybe_svt]
    unless: [unstable]
    resolved_by: [tachycardia, svt, fast_pulse]
    at_least: {adenosine: 1}
    at_most: {adenosine: {aha: 1, erc: 2}}
    prepare_s: 0
    due_s: 90

  - advise: beta_blocker
    why: the rate of a stable AF needs slowing
    after: [af]
    restart: false
    met_by: [organised_rhythm, cardioversion, amiodarone]
    unless: [unstable, broad_rhythm, asthma]
    resolved_by: [af, fast_pulse]
    prepare_s: 60
    due_s: 300
  - advise: calcium_blocker
    why: asthma rules out adenosine and beta-blockers
    after: [af, svt, asthma]
    met_by: [organised_rhythm, cardioversion, amiodarone]
    needs: [fast_rhythm, asthma]
    unless: [unstable, organised_rhythm]
    resolved_by: [af, svt, fast_pulse]
    prepare_s: 60
    due_s: 300

  - advise: amiodarone
    why: the tachycardia is broad, regular and stable
    after: [vt, broad_complex]
    restart: false
    met_by: [organised_rhythm, cardioversion, procainamide, lidocaine]
    needs: [fast_rhythm, regular_broad]
    unless: [unstable]
    resolved_by: [tachycardia, vt, fast_pulse]
    at_most: {amiodarone: 0, procainamide: 0}
    prepare_s: 30
    due_s: 240
  - advise: amiodarone
    why: three synchronised shocks have failed
    after: [tachycardia, svt, af, vt, fast_pulse]
    met_by: [organised_rhythm, cardioversion]
    needs: [fast_rhythm]
    resolved_by: [tachycardia, svt, af, vt, fast_pulse]
    at_least: {cardioversion: 3}
    at_most: {amiodarone: 0}
    prepare_s: 0
    due_s: 60

  - advise: magnesium
    why: the rhythm is torsades
    during: [pulse, shockable, rosc]
    after: [torsades]
    restart: false
    prepare_s: 0
    due_s: 90
  - advise: shock
    why: unstable torsades cannot be synchronised
    after: [torsades]
    met_by: [organised_rhythm, cardioversion]
    needs: [torsades, unstable]
    prepare_s: 0
    due_s: 30
    until_s: 90

key_times:
  - {concept: ecg, after: [tachycardia, svt, af, vt, fast_pulse], within_s: 600}
  - {concept: cardioversion, instead: [shock], after: [hypotension, instability], within_s: 300}

course:
  steps:
    - order: any
      steps: [monitor, heart_rate, blood_pressure, {chance: 0.6, steps: [saturation]}, {chance: 0.4, steps: [oxygen]}]
    - {order: any, steps: [iv_access, ecg, {chance: 0.5, steps: [bloods]}, {chance: 0.5, steps: [call_help]}]}
    - order: one
      steps:
        - steps: [svt, vagal_manoeuvre, {wait_s: 60, times: [1, 2], steps: [adenosine, heart_rate]}]
        - steps: [af, {order: one, steps: [beta_blocker, calcium_blocker]}]
        - steps: [vt, {chance: 0.5, steps: [pads]}, amiodarone]
        - steps:
            - hypotension
            - pads
            - sedative
            - {times: [1, 2], steps: [sync_on, defib_charge, stand_clear, cardioversion]}
    - {chance: 0.2, steps: [collapse, shockable_arrest]}
    - {order: any, steps: [blood_pressure, {chance: 0.7, steps: [ecg]}, expert_advice]}
