# Adult cardiac arrest: AHA 2020, and ERC / Resuscitation Council UK 2021.
# Any patient can arrest, so every bundled pack includes this. No clinician has reviewed it.

treatments:
  - concept: compressions
    during: [arrest, shockable, non_shockable]
    how: 30:2 at 100-120 a minute
  - concept: call_help
    during: [pulse, arrest, shockable, non_shockable]
  - concept: pads
    during: [arrest, shockable, non_shockable]
    how: without pausing CPR
    preparation_s: 30
  - concept: pulse_check
    during: [pulse, rosc]
  - concept: rhythm_check
    during: [arrest, shockable, non_shockable]
    how:
      aha: pausing for under 10 s
      erc: pausing for under 5 s
  - concept: shock
    during: [shockable]
    how:
      aha: biphasic 120-200 J, then CPR at once
      erc: at least 150 J, then CPR at once
    preparation_s: 20
  - concept: adrenaline
    during: [arrest, shockable, non_shockable]
    dose: {amount: 1, unit: mg, route: IV/IO}
    how: without pausing CPR
    preparation_s: 45
  - concept: amiodarone
    during: [shockable]
    after_doses: 1
    dose: {amount: 150, unit: mg, route: IV/IO}
    how: without pausing CPR
    preparation_s: 60
  - concept: amiodarone
    during: [shockable]
    dose: {amount: 300, unit: mg, route: IV/IO}
    how: without pausing CPR
    preparation_s: 60

# A drug is first advised as "prepare". It falls due a little later, if nobody has ordered it.
timers:
  - advise: pulse_check
    why: an arrest rhythm was heard, and no other sign of arrest
    during: [pulse, rosc]
    after: [vf, shockable, asystole, pea]
    met_by: [rosc]
    due_s: 5
    until_s: 60
  - advise: compressions
    why: the patient is in cardiac arrest
    during: [arrest, shockable, non_shockable]
    after: [no_pulse, cardiac_arrest, vf, asystole, pea]
    restart: false
    at_most: {compressions: 0}
    due_s: 5
    until_s: 60
  - advise: compressions
    why: CPR resumes straight after a shock
    during: [shockable]
    after: [shock]
    due_s: 0
    until_s: 20
  - advise: call_help
    why: no call for help has been heard in this arrest
    during: [arrest, shockable, non_shockable]
    after: [compressions]
    restart: false
    due_s: 45
    until_s: 120
  - advise: pads
    why: the rhythm is not known yet
    during: [arrest]
    after: [compressions]
    restart: false
    met_by: [rhythm_check, shock]
    at_most: {rhythm_check: 0, shock: 0}
    due_s: 15
    until_s: 180
  - advise: rhythm_check
    why: the pads are on, and the rhythm is not known
    during: [arrest]
    after: [pads]
    due_s: 20
    until_s: 120
  - advise: rhythm_check
    why: two minutes of CPR have passed
    during: [arrest, shockable, non_shockable]
    after: [shock, asystole, pea, non_shockable, organised_rhythm]
    met_by: [vf, shockable, pulse_check]
    due_s: 120
    until_s: 180

  - advise: shock
    why: the rhythm is shockable
    during: [shockable]
    after: [vf, shockable, vt, torsades]
    due_s: 10
    until_s: 60
  - advise: shock
    why: the rhythm is shockable
    during: [shockable]
    after: [vf, shockable, vt, torsades]
    prepare_s: 0
    until_s: 300
  - advise: shock
    why: the next rhythm check is near, and the rhythm may still be shockable
    during: [shockable]
    after: [shock]
    prepare_s: 90
    until_s: 240

  - advise: adrenaline
    why: the rhythm is not shockable
    during: [non_shockable]
    after: [asystole, pea, non_shockable, organised_rhythm]
    restart: false
    at_most: {adrenaline: 0}
    prepare_s: 0
    due_s: 20
  - advise: adrenaline
    why:
      aha: the first dose follows shock 2
      erc: the first dose follows shock 3
    during: [shockable]
    after: [shock]
    at_least: {shock: {aha: 1, erc: 2}}
    at_most: {adrenaline: 0}
    prepare_s: 75
  - advise: adrenaline
    why:
      aha: two shocks have been given
      erc: three shocks have been given
    during: [shockable]
    after: [shock]
    at_least: {shock: {aha: 2, erc: 3}}
    at_most: {adrenaline: 0, shock: {aha: 2, erc: 3}}
    prepare_s: 0
    due_s: 20
  # One shock later it is not due: a dose that went unheard would be only two minutes old.
  - advise: adrenaline
    why: no dose has been heard in this arrest
    during: [shockable]
    after: [shock]
    at_least: {shock: {aha: 3, erc: 4}}
    at_most: {adrenaline: 0}
    prepare_s: 0
  - advise: adrenaline
    why: no dose has been heard in this arrest
    during: [shockable]
    after: [shock]
    at_least: {shock: {aha: 4, erc: 5}}
    at_most: {adrenaline: 0}
    prepare_s: 0
    due_s: 20
  - advise: adrenaline
    why: it is repeated every 3 to 5 minutes
    during: [arrest, shockable, non_shockable]
    after: [adrenaline]
    prepare_s: 140
    due_s: 240

  - advise: amiodarone
    why: the first dose follows shock 3
    during: [shockable]
    after: [shock]
    at_least: {shock: 2}
    at_most: {amiodarone: 0, lidocaine: 0}
    prepare_s: 90
  - advise: amiodarone
    why: three shocks have been given
    during: [shockable]
    after: [shock]
    at_least: {shock: 3}
    at_most: {amiodarone: 0, lidocaine: 0, shock: 3}
    prepare_s: 0
    due_s: 20
  - advise: amiodarone
    why: the second dose follows shock 5
    during: [shockable]
    after: [shock]
    at_least: {shock: 4}
    at_most: {amiodarone: 1, lidocaine: 0}
    prepare_s: 90
  - advise: amiodarone
    why: five shocks have been given
    during: [shockable]
    after: [shock]
    at_least: {shock: 5}
    at_most: {amiodarone: 1, lidocaine: 0}
    prepare_s: 0
    due_s: 20

routines:
  collapse:
    steps:
      - pulse_check
      - {order: any, steps: [compressions, {chance: 0.7, steps: [call_help]}]}
      - {order: any, steps: [{chance: 0.6, steps: [bag_mask]}, {chance: 0.5, steps: [pads]}]}
      - {chance: 0.6, steps: [rhythm_check]}
  defibrillation:
    steps: [vf, defib_charge, shock, compressions]
  next_defibrillation:
    wait_s: 90
    steps: [rhythm_check, defibrillation]
  support:
    order: any
    steps:
      - {chance: 0.3, steps: [iv_access]}
      - {chance: 0.25, steps: [intubation, capnography]}
      - {chance: 0.2, steps: [reversible_causes]}
      - {chance: 0.15, steps: [fluids]}
  recovery:
    wait_s: 90
    steps:
      - rhythm_check
      - pulse_check
      - rosc
      - {order: any, steps: [blood_pressure, {chance: 0.7, steps: [ecg]}]}
  shockable_arrest:
    steps:
      - defibrillation
      - support
      - chance: 0.9
        steps:
          - next_defibrillation
          - order: one
            steps:
              - steps: [adrenaline, {chance: 0.8, steps: [next_defibrillation, amiodarone]}]
              - steps: [next_defibrillation, adrenaline, amiodarone]
          - support
          - chance: 0.35
            steps:
              - next_defibrillation
              - order: one
                steps:
                  - steps: [adrenaline, next_defibrillation, amiodarone]
                  - steps: [next_defibrillation, adrenaline, amiodarone]
      - recovery
  flat_rhythm:
    order: one
    steps: [asystole, pea]
  non_shockable_arrest:
    steps:
      - flat_rhythm
      - {chance: 0.6, steps: [compressions]}
      - adrenaline
      - support
      - times: [0, 2]
        steps:
          - {wait_s: 90, steps: [rhythm_check, flat_rhythm, compressions]}
          - {wait_s: 90, steps: [rhythm_check, flat_rhythm, compressions, adrenaline]}
      - recovery
