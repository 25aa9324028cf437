# A scenario pack. It works as it stands, as a short asthma case: make it your own.
# A # starts a comment. Indent with spaces, and quote text that holds , : or #.
id: template
title: Template
source: Name your guideline and its edition here
unconfirmed: [Every dose here]  # what no second source has confirmed
# patient: {age: 6, weight: 20}  # by default, an adult
include: [arrest]  # advanced life support, since any patient can arrest

# Things to listen for, beyond the concepts that forecue already knows.
# The kind is drug, action, measurement or finding. A phrase only names the thing:
# the rest of the sentence says whether it is ordered, done or denied.
concepts:
  inhaler_check:
    label: inhaler technique checked
    kind: action
    phrases: [inhaler technique]

# Your room's own wording for concepts that forecue knows.
phrases:
  salbutamol: [blue puffer]

# What the team should do. An item ticks when its concept is heard as done.
checklist:
  - {concept: auscultation, text: Listens to the chest}
  - {concept: peak_flow, text: Measures the peak flow}
  - {concept: oxygen, text: Gives oxygen}
  - {concept: salbutamol, text: Nebulises salbutamol}
  - {concept: salbutamol, nth: 2, text: Repeats salbutamol}
  - {concept: inhaler_check, text: Checks the inhaler technique}

# What forecue may advise. A drug needs an amount, a unit and a route.
# Any value can differ by guideline, as this amount does.
treatments:
  - concept: salbutamol
    dose: {amount: {aha: 2.5, erc: 5}, unit: mg, route: nebulised}
    preparation_s: 60  # how long it takes to get ready; the model may advise it ahead
    interval_s: 600  # never again sooner than this

# When to advise it, in seconds after something is heard.
timers:
  - advise: salbutamol
    why: the patient wheezes
    after: [wheeze]
    prepare_s: 0
    due_s: 45

# The times that the debrief takes, each with its target.
key_times:
  - {concept: salbutamol, after: [wheeze], within_s: 300}

# Your own safety rules, on top of the built-in ones. Delete the # to use this one.
rules:
  # - {of: [salbutamol], requires: [oxygen], why: oxygen comes first here}
