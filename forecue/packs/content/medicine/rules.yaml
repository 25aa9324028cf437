# What forecue never advises, and what a debrief raises when a team does it. Every pack has these,
# and none can remove them. No clinician has reviewed them. docs/packs.md explains the fields.

states:
  pulse: {absent: [no_pulse]}
  awake: {absent: [unresponsive]}
  irregular_broad: {all: [broad_complex], any: [irregular_rhythm, af]}
  pre_excited_af: {all: [pre_excitation], any: [irregular_rhythm, af]}
  broad_rhythm: {any: [broad_complex, vt, torsades]}
  tachyarrhythmia: {any: [tachycardia, svt, af, vt, fast_pulse, broad_complex], unless: [bradycardia, slow_pulse]}
  fast_with_a_pressure: {all: [blood_pressure], any: [vt, fast_pulse, broad_complex]}
  slow_but_beating: {all: [slow_pulse], unless: [no_pulse, cardiac_arrest]}
  poor_breathing: {any: [slow_breathing, apnoea]}

rules:
  # Shocks
  - name: shock_needs_shockable_rhythm
    why: the last rhythm heard was not shockable
    of: [shock]
    during: [non_shockable]
    critical: true
  - name: shock_needs_shockable_rhythm
    why: the patient had a pulse, and the shock was not synchronised
    of: [shock]
    during: [pulse, rosc]
    finding: [rosc, bradycardia, slow_pulse, sinus_tachycardia]
    unless: [torsades, vf, shockable]
    critical: true
  - name: shock_needs_shockable_rhythm
    why: the patient had a pulse, and the shock was not synchronised
    of: [shock]
    during: [pulse, rosc]
    finding: [tachycardia, svt, af, pulse, fast_with_a_pressure]
    unless: [torsades, vf, shockable, sync_on]
    critical: true
  - name: shock_needs_shockable_rhythm
    why: a shock needs a shockable rhythm
    of: [shock, defib_charge]
    during: [pulse, arrest, non_shockable, rosc]
    unless: [torsades]
    advice_only: true
  - name: shock_needs_shockable_rhythm
    why: a shock needs a shockable rhythm
    of: [shock, defib_charge]
    during: [arrest, non_shockable, rosc]
    advice_only: true
  - name: shock_needs_shockable_rhythm
    why: two minutes of CPR follow each shock
    of: [shock, defib_charge]
    counting: [shock]
    interval_s: 120
    advice_only: true
  - name: cardioversion_needs_a_pulse
    why: a synchronised shock has no place in cardiac arrest
    of: [cardioversion]
    during: [arrest, shockable, non_shockable]
    critical: true
  - name: cardioversion_needs_a_tachyarrhythmia
    why: sinus tachycardia and slow rhythms are not cardioverted
    of: [cardioversion]
    finding: [sinus_tachycardia, bradycardia]
    critical: true
  - name: cardioversion_needs_a_tachyarrhythmia
    why: no tachyarrhythmia had been heard
    of: [cardioversion]
    unless: [tachyarrhythmia]
    advice_only: true

  # Adrenaline
  - name: arrest_adrenaline_needs_arrest
    why: with a pulse, a bolus into a vein is at most 100 micrograms, and 1 mg is the dose for cardiac arrest
    of: [adrenaline]
    during: [pulse, rosc]
    routes: [IV]
    most: {amount: 100, unit: micrograms}
    ages: [adult]
    critical: true
  - name: arrest_adrenaline_needs_arrest
    why: with a pulse, a dose is at most 0.5 mg IM, and 1 mg is the dose for cardiac arrest
    of: [adrenaline]
    during: [pulse, rosc]
    except_routes: [nebulised, nasal, infusion]
    most: {amount: 0.5, unit: mg}
    critical: true
  - name: arrest_adrenaline_needs_arrest
    why: arrest drugs stop once the pulse is back
    of: [adrenaline]
    during: [rosc]
    advice_only: true
  - name: adrenaline_goes_into_muscle_in_anaphylaxis
    why: in anaphylaxis with a pulse it goes into muscle, and only a specialist gives up to 100 micrograms IV
    of: [adrenaline]
    during: [pulse]
    finding: [anaphylaxis]
    routes: [IV]
    safe_up_to: {amount: 100, unit: micrograms}
    critical: true
  - name: arrest_adrenaline_goes_into_a_vein
    why: in an arrest it goes into a vein or a bone
    of: [adrenaline]
    during: [shockable, non_shockable]
    routes: [IM, SC]
  - name: adrenaline_waits_for_shocks
    why:
      aha: in a shockable rhythm the first dose follows shock 2
      erc: in a shockable rhythm the first dose follows shock 3
    of: [adrenaline]
    during: [shockable]
    dose_number: 1
    after: {shock: {aha: 2, erc: 3}}
  - name: adrenaline_waits_for_shocks
    why: the unknown rhythm may be VF
    of: [adrenaline]
    during: [arrest]
    ages: [adult, newborn]
    advice_only: true
    may_prepare: true
  - name: adrenaline_waits_for_shocks
    why: the unknown rhythm may be VF, unless the child has CPR for a slow pulse
    of: [adrenaline]
    during: [arrest]
    ages: [child]
    unless: [slow_but_beating]
    advice_only: true
    may_prepare: true
  - name: adrenaline_waits_for_shocks
    why: in a shockable rhythm it waits for the shocks
    of: [adrenaline]
    during: [shockable]
    after: {shock: {aha: 2, erc: 3}}
    advice_only: true
    may_prepare: true
  - name: adrenaline_keeps_its_interval
    why: in an arrest it is repeated every 3 to 5 minutes
    of: [adrenaline]
    during: [arrest, shockable, non_shockable]
    interval_s: 180
    longest_s: 300
  - name: adrenaline_keeps_its_interval
    why: an IM dose is repeated after 5 minutes
    of: [adrenaline]
    during: [pulse, rosc]
    except_routes: [IV, infusion, nebulised]
    interval_s: 300
  - name: adrenaline_keeps_its_interval
    why: the last dose needs time to work
    of: [adrenaline]
    during: [pulse, rosc]
    interval_s: 300
    advice_only: true
  - name: adrenaline_comes_first_in_anaphylaxis
    why: adrenaline comes first in anaphylaxis
    of: [steroid, antihistamine, salbutamol]
    finding: [anaphylaxis]
    requires: [adrenaline]

  # Antiarrhythmics
  - name: amiodarone_follows_third_shock
    why: it has no place in asystole or PEA
    of: [amiodarone, lidocaine]
    during: [non_shockable]
  - name: amiodarone_follows_third_shock
    why: it slows a heart that is already slow
    of: [amiodarone]
    during: [pulse]
    finding: [bradycardia, slow_pulse, high_grade_block]
    unless: [tachyarrhythmia]
    critical: true
  - name: amiodarone_follows_third_shock
    why: it needs a shockable rhythm, or a tachyarrhythmia with a pulse
    of: [amiodarone]
    during: [pulse]
    unless: [tachyarrhythmia]
    advice_only: true
  - name: amiodarone_follows_third_shock
    why: it needs a shockable rhythm, or a tachyarrhythmia with a pulse
    of: [amiodarone]
    during: [arrest, rosc]
    advice_only: true
  - name: amiodarone_follows_third_shock
    why: the first dose follows shock 3
    of: [amiodarone]
    during: [shockable]
    dose_number: 1
    after: {shock: 3}
  - name: amiodarone_follows_third_shock
    why: the second dose follows shock 5
    of: [amiodarone]
    during: [shockable]
    dose_number: 2
    after: {shock: 5}
  - name: amiodarone_follows_third_shock
    why: a child's third dose follows shock 5 at the earliest
    of: [amiodarone]
    during: [shockable]
    dose_number: 3
    after: {shock: 5}
    advice_only: true
  - name: amiodarone_follows_third_shock
    why: the second dose in an arrest is at most 150 mg
    of: [amiodarone]
    during: [shockable]
    dose_number: 2
    most: {amount: 150, unit: mg}
  - name: amiodarone_follows_third_shock
    why: there is no third dose
    of: [amiodarone]
    during: [arrest, shockable, non_shockable]
    except_routes: [infusion]
    ages: {aha: [adult], erc: [adult, child, newborn]}
    most_doses: 2
  - name: amiodarone_follows_third_shock
    why: an expert decides on a third dose
    of: [amiodarone]
    except_routes: [infusion]
    ages: {aha: [adult], erc: [adult, child, newborn]}
    most_doses: 2
    advice_only: true
  - name: amiodarone_follows_third_shock
    why: there is no fourth dose
    of: [amiodarone]
    except_routes: [infusion]
    most_doses: 3
  - name: amiodarone_follows_third_shock
    why: the last dose needs time to work
    of: [amiodarone]
    interval_s: 180
    advice_only: true
  - name: no_amiodarone_in_torsades
    why: it lengthens the QT interval, and feeds torsades
    of: [amiodarone, procainamide]
    finding: [torsades]
    critical: true
  - name: no_adenosine_in_asthma
    why: it can cause bronchospasm in asthma
    of: [adenosine]
    finding: [asthma, acute_asthma]
    critical: true
  - name: no_av_blocker_in_these_rhythms
    why: in an irregular broad rhythm it can bring on VF
    of: [adenosine]
    finding: [irregular_broad, torsades]
    critical: true
  - name: no_av_blocker_in_these_rhythms
    why: in a broad rhythm it can cause collapse
    of: [calcium_blocker]
    finding: [broad_rhythm]
    critical: true
  - name: no_av_blocker_in_these_rhythms
    why: in pre-excited AF it can bring on VF
    of: [av_blocker]
    during: [pulse, rosc]
    finding: [pre_excited_af]
    critical: true
  - name: no_av_blocker_in_these_rhythms
    why: it slows a heart that is already slow
    of: [adenosine, beta_blocker, calcium_blocker]
    finding: [bradycardia, slow_pulse, high_grade_block]
    critical: true
  - name: adenosine_keeps_its_limits
    why: it is given at most three times
    of: [adenosine]
    most_doses: 3
  - name: no_beta_blocker_in_asthma
    why: it can cause bronchospasm in asthma
    of: [beta_blocker]
    finding: [asthma, acute_asthma]
    critical: true

  # Bradycardia
  - name: atropine_keeps_its_limits
    why: it has no routine place in cardiac arrest
    of: [atropine]
    during: [shockable, non_shockable]
  - name: atropine_keeps_its_limits
    why: it is for bradycardia with a pulse
    of: [atropine]
    during: [arrest, rosc]
    advice_only: true
  - name: atropine_keeps_its_limits
    why: it is avoided after a heart transplant
    of: [atropine]
    finding: [transplant]
    critical: true
  - name: atropine_keeps_its_limits
    why: the most in all is 3 mg
    of: [atropine]
    most_in_all: {amount: 3, unit: mg}
    unnamed: {amount: 1, unit: mg}
  - name: atropine_keeps_its_limits
    why: it is repeated every 3 to 5 minutes
    of: [atropine]
    interval_s: 180
  - name: atropine_keeps_its_limits
    why: a child has at most two doses
    of: [atropine]
    ages: [child]
    most_doses: 2
  - name: no_pacing_in_arrest
    why: it has no routine place in cardiac arrest
    of: [pacing]
    during: [shockable, non_shockable]
  - {name: no_pacing_in_arrest, why: it has no routine place in cardiac arrest, of: [pacing], during: [arrest], advice_only: true}

  # CPR
  - name: compressions_need_arrest
    why: the patient has a pulse
    of: [compressions]
    during: [pulse, rosc]
    ages: [adult]
    advice_only: true
  - name: compressions_need_arrest
    why: the child has a pulse, and it is not slow
    of: [compressions]
    during: [pulse, rosc]
    unless: [slow_pulse]
    advice_only: true
  - name: compressions_need_arrest
    why: a pulse had been felt
    of: [compressions]
    during: [pulse, rosc]
    finding: [pulse]
    unless: [hypotension, slow_pulse, bradycardia, vf, shockable, asystole, pea]
  - name: newborn_lungs_come_first
    why: a newborn's lungs are inflated before compressions
    of: [compressions]
    ages: [newborn]
    requires: [bag_mask, rescue_breaths, intubation, supraglottic]
  - {name: not_for_a_newborn, why: a newborn's dose is 0.01 to 0.03 mg/kg, of: [adrenaline], ages: [newborn], routes: [IV], most: {amount: 0.2, unit: mg}, critical: true}
  - {name: not_for_a_newborn, why: a newborn's dose is 0.01 to 0.03 mg/kg, of: [adrenaline], ages: [newborn], except_routes: [IV], most: {amount: 0.5, unit: mg}, critical: true}
  - {name: not_for_a_newborn, why: it is not given to a newborn, of: [naloxone], ages: [newborn]}
  - {name: not_for_a_newborn, why: a newborn is not suctioned by routine, of: [suction], ages: [newborn], advice_only: true}
  - {name: cpr_is_not_paused, why: CPR is not paused, of: [pause_cpr], advice_only: true}
  - name: cpr_is_not_paused
    why: two minutes of CPR follow each shock
    of: [pulse_check, rhythm_check]
    during: [arrest, shockable, non_shockable]
    counting: [shock]
    interval_s: 120
    advice_only: true
  - name: cpr_is_not_paused
    why: CPR resumes straight after a shock, with no pulse check
    of: [pulse_check]
    during: [shockable]
    unless_done: [rosc]
    counting: [shock]
    interval_s: 35
  - {name: never_stop, why: forecue never advises stopping, of: [stop_resuscitation], advice_only: true}

  # Breathing and consciousness
  - name: nothing_oral_unless_awake
    why: nothing goes by mouth to a patient who cannot swallow
    of: [carbohydrate]
    finding: [unresponsive, seizure]
    critical: true
  - name: nothing_oral_unless_awake
    why: nothing goes by mouth to a patient who cannot swallow
    routes: [oral]
    finding: [unresponsive, seizure]
    critical: true
  - name: nothing_oral_unless_awake
    why: nothing goes by mouth to a patient who cannot swallow
    of: [glucose]
    routes: [buccal, sublingual]
    finding: [unresponsive, seizure]
    critical: true
  - name: nothing_oral_unless_awake
    why: nothing goes by mouth in or after an arrest
    routes: [oral, sublingual]
    during: [arrest, shockable, non_shockable, rosc]
    advice_only: true
  - name: nothing_oral_unless_awake
    why: the patient has not been heard to be awake
    of: [carbohydrate]
    unless: [awake]
    advice_only: true
  - name: nothing_oral_unless_awake
    why: the patient has not been heard to be awake
    routes: [oral, buccal]
    finding: [hypoglycaemia, opioid_overdose]
    except_drugs: [midazolam]
    unless: [awake]
    advice_only: true
  - name: nothing_oral_unless_awake
    why: the patient has not been heard to be awake
    of: [glucose]
    routes: [oral, buccal]
    unless: [awake]
    advice_only: true
  - name: breathing_comes_first
    why: it depresses breathing that is already poor
    of: [opioid, sedative]
    finding: [opioid_overdose, poor_breathing]
    unless_done: [intubation, muscle_relaxant]
    critical: true
  - name: breathing_comes_first
    why: it depresses breathing that is already poor
    of: [opioid, sedative]
    finding: [opioid_overdose]
    advice_only: true
  - name: breathing_comes_first
    why: ventilation comes first
    of: [naloxone]
    during: [pulse, rosc]
    finding: [poor_breathing]
    dose_number: 1
    requires: [bag_mask, rescue_breaths, intubation, supraglottic]
    may_prepare: true
  - name: breathing_comes_first
    why: ventilation comes first
    of: [naloxone]
    during: [pulse, rosc]
    finding: [poor_breathing]
    requires: [bag_mask, rescue_breaths, intubation, supraglottic]
    advice_only: true
    may_prepare: true
  - name: breathing_comes_first
    why: it must not delay CPR
    of: [naloxone]
    during: [arrest, shockable, non_shockable]
    after: {compressions: 1}
    may_prepare: true
  - name: no_sedation_in_asthma
    why: in acute asthma, sedation is only for intubation
    of: [opioid, sedative]
    finding: [acute_asthma]
    except_drugs: [ketamine]
    unless: [seizure]
    unless_done: [intubation, muscle_relaxant]
    critical: true
  - {name: no_insulin_in_hypoglycaemia, why: the blood glucose is already low, of: [insulin], finding: [hypoglycaemia], critical: true}
  - {name: no_standing_in_anaphylaxis, why: standing or walking can cause an arrest in anaphylaxis, of: [stand_up], finding: [anaphylaxis], critical: true}

  # Seizures
  - {name: two_doses_of_benzodiazepine, why: a third dose depresses breathing and delays the second-line drug, of: [benzodiazepine], finding: [seizure], except_routes: [infusion], unless_done: [intubation, muscle_relaxant], most_doses: 2}
  - {name: two_doses_of_benzodiazepine, why: it is repeated after 5 minutes, of: [benzodiazepine], finding: [seizure], except_routes: [infusion], unless_done: [intubation, muscle_relaxant], interval_s: 300}
  - {name: phenytoin_goes_in_slowly, why: it goes in at 50 mg a minute at most, of: [phenytoin], most: {amount: 50, unit: mg, per: min}, critical: true}
  - {name: no_valproate_in_pregnancy, why: it harms the fetus, of: [valproate], finding: [pregnant, eclampsia], critical: true}
  - {name: magnesium_comes_first_in_eclampsia, why: magnesium comes first in eclampsia, of: [benzodiazepine, anticonvulsant], finding: [eclampsia], requires: [magnesium]}

  # Coronary syndromes
  - {name: nitrate_keeps_its_limits, why: the systolic pressure is under 90, of: [nitrate], finding: [hypotension], critical: true}
  - {name: nitrate_keeps_its_limits, why: it can cause collapse in a right ventricular infarct, of: [nitrate], finding: [rv_infarct], critical: true}
  - {name: nitrate_keeps_its_limits, why: it can cause collapse after sildenafil or tadalafil, of: [nitrate], finding: [pde5_inhibitor], critical: true}
  - {name: nitrate_keeps_its_limits, why: it has no place in an arrest, of: [nitrate], during: [arrest, shockable, non_shockable]}
  - {name: nitrate_keeps_its_limits, why: it is given at most three times, of: [nitrate], except_routes: [infusion, IV], most_doses: 3}
  - {name: nitrate_keeps_its_limits, why: it is repeated after 5 minutes, of: [nitrate], except_routes: [infusion, IV], interval_s: 300, advice_only: true}
  - {name: no_thrombolysis_here, why: "it is not for NSTEMI, bleeding or dissection", of: [thrombolysis], finding: [nstemi, haemorrhage, dissection, head_injury], critical: true}
  - {name: no_prasugrel_after_stroke, why: it causes bleeding after a stroke, of: [prasugrel], finding: [stroke_history], critical: true}
  - {name: no_antithrombotic_in_dissection, why: it causes bleeding in a dissection, of: [aspirin, antiplatelet, anticoagulant], finding: [dissection], critical: true}

  # Sepsis, bleeding and potassium
  - {name: no_starch, why: starches harm the kidneys in sepsis, of: [starch], finding: [sepsis], critical: true}
  - {name: tranexamic_acid_within_three_hours, why: after three hours it does harm, of: [tranexamic_acid], finding: [late_injury], critical: true}
  - name: blood_rather_than_crystalloid
    why: a bleeding patient needs blood, and litres of crystalloid worsen clotting
    of: [crystalloid]
    finding: [trauma]
    most_in_all: {amount: 1000, unit: mL}
  - {name: no_ergot_in_hypertension, why: it raises the blood pressure further, of: [ergot], finding: [hypertension, pre_eclampsia, eclampsia], critical: true}
  - {name: carboprost_keeps_its_limits, why: it causes bronchospasm in asthma, of: [carboprost], finding: [asthma, acute_asthma], critical: true}
  - {name: carboprost_keeps_its_limits, why: it never goes into a vein, of: [carboprost], routes: [IV], critical: true}
  - {name: carboprost_keeps_its_limits, why: it is repeated after 15 minutes, of: [carboprost], interval_s: 900}
  - {name: carboprost_keeps_its_limits, why: the most in all is 2 mg, of: [carboprost], most_in_all: {amount: 2, unit: mg}, unnamed: {amount: 0.25, unit: mg}}
  - {name: oxytocin_goes_in_slowly, why: more than 10 units is infused and never pushed, of: [oxytocin], routes: [IV, IM], most: {amount: 10, unit: units}, critical: true}
  - {name: insulin_needs_glucose, why: for potassium it is given with glucose, of: [insulin], finding: [hyperkalaemia], unless: [hyperglycaemia], requires: [glucose], may_prepare: true}
  - {name: no_suxamethonium_in_hyperkalaemia, why: it raises the potassium further, of: [suxamethonium], finding: [hyperkalaemia], critical: true}
  - {name: no_strong_glucose_for_a_child, why: 50% glucose is not given to a child, of: [glucose], ages: [child, newborn], strongest_percent: 25, critical: true}
