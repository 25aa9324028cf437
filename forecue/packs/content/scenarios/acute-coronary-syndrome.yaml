# For simulation teaching only. No clinician has reviewed this pack.
id: acute-coronary-syndrome
title: Acute coronary syndrome, which can become VF
source:
  aha: AHA Acute Coronary Syndromes and Cardiac Arrest Algorithms, 2020
  erc: UK guidance on acute coronary syndromes 2020, with the ERC / Resuscitation Council UK 2021 guidelines for arrest
unconfirmed:
  - Doses were checked against summaries. The guidelines themselves could not be read.
  - The choice of ticagrelor first. The anticoagulant and thrombolysis are left to your own cardiologists.
  - The delays before advice falls due are forecue's own choice, as are the targets for aspirin and the cath lab
include: [arrest]
expects_arrest: true

checklist:
  - {concept: history, text: Asks what happened}
  - {concept: pain_score, text: Scores the pain}
  - {concept: monitor, text: Attaches the monitor}
  - {concept: heart_rate, text: Reads the heart rate}
  - {concept: blood_pressure, text: Measures the blood pressure}
  - {concept: saturation, text: Measures the oxygen saturation}
  - {concept: oxygen, after: [hypoxia], text: Gives oxygen}
  - {concept: auscultation, text: Listens to the chest}
  - {concept: ecg, text: Records a 12-lead ECG}
  - {concept: stemi, optional: true, text: Declares a STEMI}
  - {concept: iv_access, text: Gains IV access}
  - {concept: bloods, text: Sends blood tests}
  - {concept: allergy_check, text: Asks about allergies}
  - {concept: drug_chart, text: Reviews the drugs}
  - {concept: aspirin, text: Gives aspirin}
  - {concept: nitrate, after: [chest_pain], text: Gives a nitrate}
  - {concept: blood_pressure, nth: 2, text: Measures the blood pressure again}
  - {concept: opioid, optional: true, text: Gives an opioid}
  - {concept: antiplatelet, optional: true, text: Gives a second antiplatelet}
  - {concept: anticoagulant, optional: true, text: Gives an anticoagulant}
  - {concept: expert_advice, unless: [cath_lab], text: Involves cardiology}
  - {concept: cath_lab, after: [stemi], unless: [thrombolysis], text: Activates the cath lab}
  - {concept: pads, after: [stemi, compressions], text: Attaches the pads}
  - {concept: summarise, text: Summarises for the team}
  - {concept: compressions, during: [arrest, shockable, non_shockable], text: Starts compressions}
  - {concept: shock, during: [shockable], text: Defibrillates}
  - {concept: adrenaline, optional: true, routes: [IV], text: Gives adrenaline IV/IO}
  - {concept: ecg, nth: 2, during: [rosc], text: Repeats the ECG}

treatments:
  - {concept: ecg}
  - {concept: oxygen, how: while the saturation is under 90%}
  - {concept: cath_lab, during: [pulse, rosc], how: or thrombolysis if PCI is over two hours away}
  - {concept: aspirin, dose: {amount: {aha: 324, erc: 300}, unit: mg, route: oral}, how: chewed, preparation_s: 30}
  - concept: nitrate
    drug: glyceryl_trinitrate
    dose:
      aha: {amount: 0.4, unit: mg, route: sublingual}
      erc: {amount: 400, unit: micrograms, route: sublingual}
    how: unless sildenafil or tadalafil was taken, or the right ventricle is involved
  - {concept: antiplatelet, drug: clopidogrel, needs: [thrombolysis], dose: {amount: 300, unit: mg, route: oral}}
  - {concept: antiplatelet, drug: ticagrelor, dose: {amount: 180, unit: mg, route: oral}, preparation_s: 60}
  - {concept: antiplatelet, drug: clopidogrel, dose: {amount: 600, unit: mg, route: oral}, preparation_s: 60}

rules:
  - {of: [aspirin], most_doses: 1, advice_only: true, why: there is one loading dose}
  - {of: [antiplatelet], most_doses: 1, advice_only: true, why: there is one loading dose}
  - {of: [aspirin, antiplatelet], finding: [haemorrhage], advice_only: true, why: the patient is bleeding}
  - {of: [nitrate], requires: [blood_pressure], may_prepare: true, why: the blood pressure is measured first}
  - {of: [nitrate], finding: [slow_pulse, fast_pulse], advice_only: true, why: it can cause collapse at a very slow or fast rate}

timers:
  - advise: ecg
    why: chest pain needs an ECG within 10 minutes
    after: [chest_pain]
    restart: false
    at_most: {ecg: 0, stemi: 0}
    due_s: 240
  - advise: oxygen
    why: the saturation is low
    after: [hypoxia]
    restart: false
    resolved_by: [hypoxia]
    due_s: 60
    until_s: 240
  - advise: aspirin
    why: the chest pain may be coronary
    after: [chest_pain]
    restart: false
    prepare_s: 30
    due_s: 300
  - advise: aspirin
    why: the ECG shows an infarct
    after: [stemi, nstemi]
    prepare_s: 0
    due_s: 120
  - advise: nitrate
    why: the chest pain goes on
    after: [chest_pain]
    restart: false
    needs: [chest_pain]
    at_most: {nitrate: 0}
    prepare_s: 240
    due_s: 420
  - advise: nitrate
    why: the chest pain goes on
    after: [stemi, nstemi, aspirin]
    needs: [chest_pain]
    at_most: {nitrate: 0}
    prepare_s: 60
    due_s: 240
  - advise: nitrate
    why: the chest pain goes on after the last dose
    after: [chest_pain]
    restart: false
    needs: [chest_pain]
    at_least: {nitrate: 1}
    due_s: 90
    until_s: 420
  - advise: cath_lab
    why: a STEMI needs its artery opened
    during: [pulse, rosc]
    after: [stemi, rosc]
    needs: [stemi]
    unless: [thrombolysis]
    due_s: 180
  - advise: antiplatelet
    why: a STEMI needs a second antiplatelet
    after: [stemi]
    prepare_s: 60
    due_s: 420

key_times:
  - {concept: ecg, instead: [stemi], after: [chest_pain], within_s: 600}
  - {concept: aspirin, after: [chest_pain, stemi, nstemi], within_s: 600}
  - {concept: cath_lab, title: reperfusion arranged, instead: [thrombolysis], after: [stemi], within_s: 600}

course:
  steps:
    - chest_pain
    - order: any
      steps: [monitor, blood_pressure, saturation, {chance: 0.6, steps: [pain_score]}, {chance: 0.4, steps: [auscultation]}]
    - {order: any, steps: [{steps: [ecg, {chance: 0.8, steps: [stemi]}]}, iv_access, {chance: 0.6, steps: [bloods]}]}
    - {chance: 0.6, steps: [allergy_check]}
    - aspirin
    - {order: any, steps: [cath_lab, {chance: 0.7, steps: [nitrate]}, {chance: 0.5, steps: [opioid]}]}
    - {order: any, steps: [antiplatelet, {chance: 0.6, steps: [anticoagulant]}, blood_pressure]}
    - {chance: 0.35, steps: [collapse, shockable_arrest]}
    - summarise
