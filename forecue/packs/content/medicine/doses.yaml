# The guidelines' doses, where they go beyond what a pack advises an adult. No clinician has reviewed them.
# The first entry that fits a child is advised. A team's dose is right if any entry that fits, or the
# pack's own treatment, allows it.

adult_from_years: 18

# A child's weight in kilograms, where only the age is known: base + per_year x age.
weights:
  - {below_years: 1, base: 4, per_year: 6}
  - {below_years: 6, base: 8, per_year: 2}
  - {below_years: 13, base: 7, per_year: 3}

children:
  - {of: compressions, how: {aha: 15:2 at 100-120 a minute, erc: "five breaths, then 15:2 at 100-120 a minute"}}
  - of: shock
    after_doses: 2
    dose: {amount: 4, unit: J, per: kg}
    up_to: {aha: 10, erc: 8}
    cap: 200
    how: then CPR at once
  - {of: shock, after_doses: 1, dose: {amount: 4, unit: J, per: kg}, cap: 200, how: then CPR at once}
  - {of: shock, dose: {amount: {aha: 2, erc: 4}, unit: J, per: kg}, up_to: 4, cap: 200, how: then CPR at once}
  - of: adrenaline
    during: [arrest, shockable, non_shockable]
    dose:
      aha: {amount: 0.01, unit: mg, per: kg, route: IV/IO}
      erc: {amount: 10, unit: micrograms, per: kg, route: IV/IO}
    cap: {aha: 1, erc: 1000}
    how: without pausing CPR
  - {of: amiodarone, during: [shockable], after_doses: 1, dose: {amount: 5, unit: mg, per: kg, route: IV/IO}, cap: 150, how: without pausing CPR}
  - {of: amiodarone, during: [shockable], dose: {amount: 5, unit: mg, per: kg, route: IV/IO}, cap: 300, how: without pausing CPR}
  - {of: adrenaline, guideline: aha, during: [pulse], years: [12, 18], dose: {amount: 0.01, unit: mg, per: kg, route: IM}, cap: 0.5, how: into the thigh}
  - {of: adrenaline, guideline: aha, during: [pulse], dose: {amount: 0.01, unit: mg, per: kg, route: IM}, cap: 0.3, how: into the thigh}
  - {of: adrenaline, guideline: aha, during: [pulse], kilograms: [7.5, 30], dose: {amount: 0.15, unit: mg, route: IM}}
  - {of: adrenaline, guideline: aha, during: [pulse], kilograms: [25, 300], dose: {amount: 0.3, unit: mg, route: IM}}
  - {of: adrenaline, guideline: erc, during: [pulse], years: [0, 0.5], dose: {amount: 100, unit: micrograms, route: IM}, up_to: 150, how: into the thigh}
  - {of: adrenaline, guideline: erc, during: [pulse], years: [0.5, 6], dose: {amount: 150, unit: micrograms, route: IM}, how: into the thigh}
  - {of: adrenaline, guideline: erc, during: [pulse], years: [6, 13], dose: {amount: 300, unit: micrograms, route: IM}, how: into the thigh}
  - {of: adrenaline, guideline: erc, during: [pulse], years: [13, 18], dose: {amount: 500, unit: micrograms, route: IM}, down_to: 300, how: into the thigh}
  - {of: adrenaline, guideline: erc, during: [pulse], dose: {amount: 10, unit: micrograms, per: kg, route: IM}, cap: 300, how: into the thigh}
  - {of: adrenaline, during: [pulse], finding: [bradycardia, slow_pulse], dose: {amount: 0.01, unit: mg, per: kg, route: IV/IO}, cap: 1}
  - of: atropine
    dose:
      aha: {amount: 0.02, unit: mg, per: kg, route: IV}
      erc: {amount: 20, unit: micrograms, per: kg, route: IV}
    least: {aha: 0.1, erc: 0}
    cap: {aha: 0.5, erc: 500}
  - of: glucose
    dose: {amount: {aha: 0.5, erc: 0.2}, unit: g, per: kg, route: IV}
    up_to: {aha: 1, erc: 0.5}
    cap: {aha: 25, erc: 20}
    how: {aha: "as 10%, 5 mL for each kilogram", erc: "as 10%, 2 mL for each kilogram"}
  - {of: glucagon, kilograms: [0, 25], dose: {amount: 0.5, unit: mg, route: IM}}
  - {of: glucagon, kilograms: [25, 300], dose: {amount: 1, unit: mg, route: IM}}
  - {of: lorazepam, dose: {amount: 0.1, unit: mg, per: kg, route: IV}, cap: 4}
  - {of: midazolam, guideline: aha, kilograms: [13, 40.5], dose: {amount: 5, unit: mg, route: IM}}
  - {of: midazolam, guideline: aha, kilograms: [40.5, 300], dose: {amount: 10, unit: mg, route: IM}}
  - {of: midazolam, years: [0.5, 1], dose: {amount: 2.5, unit: mg, route: buccal}}
  - {of: midazolam, years: [1, 5], dose: {amount: 5, unit: mg, route: buccal}}
  - {of: midazolam, years: [5, 10], dose: {amount: 7.5, unit: mg, route: buccal}}
  - {of: midazolam, years: [10, 18], dose: {amount: 10, unit: mg, route: buccal}}
  - of: naloxone
    dose:
      aha: {amount: 0.1, unit: mg, per: kg, route: IV}
      erc: {amount: 100, unit: micrograms, per: kg, route: IV}
    down_to: {aha: 0.001, erc: 1}
    cap: {aha: 2, erc: 2000}
    how: and keep ventilating

adults:
  - {of: shock, dose: {amount: {aha: 120, erc: 150}, unit: J}, down_to: 120, up_to: 360}
  - {of: cardioversion, dose: {amount: 50, unit: J}, up_to: 360}
  - {of: adrenaline, during: [arrest, shockable, non_shockable], dose: {amount: 1, unit: mg, route: IV/IO}}
  - {of: adrenaline, during: [pulse, rosc], dose: {amount: {aha: 0.2, erc: 0.5}, unit: mg, route: IM}, up_to: 0.5}
  - {of: adrenaline, during: [pulse, rosc], dose: {amount: 5, unit: micrograms, route: IV}, up_to: 100}
  - {of: amiodarone, during: [pulse, rosc], dose: {amount: 150, unit: mg, route: IV}, up_to: 300}
  - {of: amiodarone, during: [arrest, shockable], after_doses: 1, dose: {amount: 150, unit: mg, route: IV/IO}}
  - {of: amiodarone, during: [arrest, shockable], dose: {amount: 300, unit: mg, route: IV/IO}}
  - {of: lidocaine, during: [shockable], dose: {amount: 35, unit: mg, route: IV/IO}, up_to: 150}
  - {of: atropine, during: [pulse], dose: {amount: {aha: 1, erc: 0.5}, unit: mg, route: IV}, up_to: {aha: 1, erc: 0.6}}
  - {of: adenosine, after_doses: 2, dose: {amount: 12, unit: mg, route: IV}, up_to: 18}
  - {of: adenosine, after_doses: 1, dose: {amount: 12, unit: mg, route: IV}}
  - {of: adenosine, dose: {amount: 6, unit: mg, route: IV}}
  - {of: adenosine, finding: [transplant], dose: {amount: 3, unit: mg, route: IV}}
  - {of: adenosine, finding: [transplant], after_doses: 1, dose: {amount: 3, unit: mg, route: IV}, up_to: 6}
  - {of: adenosine, finding: [transplant], after_doses: 2, dose: {amount: 3, unit: mg, route: IV}, up_to: 12}
  - {of: metoprolol, dose: {amount: 1, unit: mg, route: IV}, up_to: 5}
  - {of: metoprolol, dose: {amount: 12.5, unit: mg, route: oral}, up_to: 100}
  - {of: diltiazem, dose: {amount: 5, unit: mg, route: IV}, up_to: 35}
  - {of: diltiazem, dose: {amount: 30, unit: mg, route: oral}, up_to: 120}
  - {of: verapamil, dose: {amount: 2.5, unit: mg, route: IV}, up_to: 10}
  - {of: verapamil, dose: {amount: 40, unit: mg, route: oral}, up_to: 120}
  - {of: calcium_chloride, dose: {amount: 0.5, unit: g, route: IV}, up_to: 2}
  - {of: magnesium, dose: {amount: 1, unit: g, route: IV}, up_to: 2.5}
  - {of: magnesium, finding: [eclampsia, pre_eclampsia, pregnant, postpartum], dose: {amount: 1, unit: g, route: IV}, up_to: 6}
  - {of: naloxone, dose: {amount: 0.04, unit: mg, route: IV}, up_to: 2}
  - {of: naloxone, dose: {amount: 0.4, unit: mg, route: IM}, up_to: 2}
  - {of: naloxone, dose: {amount: 0.4, unit: mg, route: nasal}, up_to: 8}
  - {of: glucose, dose: {amount: 10, unit: g, route: IV}, up_to: 25}
  - {of: glucose, dose: {amount: 10, unit: g, route: oral}, up_to: 30}
  - {of: glucagon, finding: [hypoglycaemia], dose: {amount: 1, unit: mg, route: IM}}
  - {of: salbutamol, dose: {amount: 2.5, unit: mg, route: nebulised}, up_to: 20}
  - {of: ipratropium, dose: {amount: 0.5, unit: mg, route: nebulised}, up_to: 1.5}
  - {of: hydrocortisone, dose: {amount: 50, unit: mg, route: IV}, up_to: 200}
  - {of: methylprednisolone, finding: [asthma], dose: {amount: 40, unit: mg, route: IV}, up_to: 125}
  - {of: prednisolone, dose: {amount: 40, unit: mg, route: oral}, up_to: 60}
  - {of: prednisone, dose: {amount: 40, unit: mg, route: oral}, up_to: 60}
  - {of: lorazepam, finding: [seizure], dose: {amount: 2, unit: mg, route: IV}, up_to: 4}
  - {of: midazolam, dose: {amount: 0.5, unit: mg, route: IV}, up_to: 10}
  - {of: midazolam, finding: [seizure], dose: {amount: 10, unit: mg, route: IM}}
  - {of: midazolam, finding: [seizure], dose: {amount: 10, unit: mg, route: buccal}}
  - {of: levetiracetam, dose: {amount: 2000, unit: mg, route: IV}, up_to: 4500}
  - {of: piperacillin_tazobactam, dose: {amount: 3.375, unit: g, route: IV}, up_to: 4.5}
  - {of: meropenem, dose: {amount: 1, unit: g, route: IV}, up_to: 2}
  - {of: levofloxacin, dose: {amount: 500, unit: mg, route: IV}, up_to: 750}
  - {of: aspirin, dose: {amount: {aha: 162, erc: 300}, unit: mg, route: oral}, up_to: 325}
  - {of: glyceryl_trinitrate, dose: {amount: 0.3, unit: mg, route: sublingual}, up_to: 0.8}
  - {of: ticagrelor, dose: {amount: 180, unit: mg, route: oral}}
  - {of: prasugrel, dose: {amount: 60, unit: mg, route: oral}}
  - {of: clopidogrel, dose: {amount: 75, unit: mg, route: oral}, up_to: 600}
  - {of: tranexamic_acid, dose: {amount: 1, unit: g, route: IV}, up_to: 2}
  - {of: oxytocin, dose: {amount: 5, unit: units, route: IM}, up_to: 10}
  - {of: oxytocin, dose: {amount: 5, unit: units, route: IV}, up_to: 10}
  - {of: oxytocin, dose: {amount: 10, unit: units, route: infusion}, up_to: 40}
  - {of: ergometrine, dose: {amount: 200, unit: micrograms, route: IM}, up_to: 500}
  - {of: methylergonovine, dose: {amount: 0.2, unit: mg, route: IM}}
  - {of: carboprost, dose: {amount: 250, unit: micrograms, route: IM}}
  - {of: misoprostol, dose: {amount: 600, unit: micrograms, route: rectal}, up_to: 1000}
  - {of: misoprostol, dose: {amount: 600, unit: micrograms, route: sublingual}, up_to: 1000}

# The times of any arrest, each from when the patient entered these states.
arrest_times:
  - {concept: compressions, title: compressions, during: [arrest, shockable, non_shockable], within_s: 60}
  - {concept: shock, title: first shock, during: [shockable], within_s: 120}
  - {concept: adrenaline, title: adrenaline, during: [non_shockable], within_s: 300}
