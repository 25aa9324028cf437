# The findings that the state of an arrest, and the patient's age, rest on.

no_pulse:
  label: no pulse
  kind: finding
  merge_s: 20
  implies: [pulse_check]
  stated:
    - no (palpable|central|detectable) (carotid|femoral) pulse|pulses|pulls|polls|output
    - no carotid|femoral $
    - not feel|feeling|find|finding|get|getting|got|have|palpate|detect ~ (any) (central|carotid|femoral) pulse|carotid|femoral
    - pulse|carotid|femoral (is) absent|gone|impalpable
    - absent (central|carotid|femoral) pulse|pulses
    - pulse|carotid|femoral is not palpable|there|present
    - i can not feel anything|1 $
    - nothing at|on the carotid|femoral|neck
  absent:
    - has|have|got|is|feel|felt|feeling|with a (strong|good|weak|faint|thready|bounding|palpable|slow|fast) (central|carotid|femoral|radial) pulse
    - strong|good|weak|faint|thready|bounding|palpable (central|carotid|femoral|radial) pulse|pulses
    - i (can) feel a|the carotid|femoral|radial
    - got a carotid|femoral|radial
    - pulse|pulses|carotid|femoral|radial (is|are) present|palpable|there|strong|weak|thready|bounding|faint|good|felt
    - got|have|has|feel a strong|good|weak|faint|thready|bounding carotid|femoral|radial
    - ^ strong|good|weak|faint|thready|bounding carotid|femoral|radial
    - got|have|feel ephemeral pulse
    - carotid|femoral|radial (pulse) is back
    - pulse|pulses is|are back
    - got|have|has (an) output|pulses
    - positive pulse|pulses
    - pulse is|of (only) <20-250>
    - ^ signs of life
    - has|have|got|showing signs of life
  decoys:
    - no pulse check*|ox|oximeter|oximetry
    - pulse ox|oximeter|oximetry
    - no urine output
    - pulse|pulses ... with|during|from compressions|cpr
    - no radial|pedal|distal|peripheral pulse*
    - pulse|pulses in ~ foot|feet|leg|arm|wrist
    - not feel|check* for
    - carotid|femoral line|access
    - carotid|femoral ... with|during|from compressions|cpr
    - a|good|strong|feel ... pulse|pulses|carotid|femoral ... with|during|from compressions|cpr

cardiac_arrest:
  label: cardiac arrest
  kind: finding
  merge_s: 600
  renewed_by: [rosc]
  phrases:
    - cardiac arrest
    - he|she|patient is|has (just) (re) arrested|arresting|coding|coded|rearrested
    - is|are|gone|back in|into arrest $
    - pulseless
  stated: [lost ~ pulse|output, no signs of life, heart (has) stopped, lost rosc]
  decoys:
    - cardiac arrest team|call|trolley|cart|box|drugs|bleep|algorithm|protocol|scenario|training
    - arrested by|for
    - post (vf|vt|pea) (cardiac) arrest
    - had a cardiac arrest

shockable:
  label: shockable rhythm
  kind: finding
  merge_s: 30
  renewed_by: [shock]
  phrases: [shockable, pulseless vt|vtach, pulseless v|ventricular tach*, pvt]
  stated: [shock|shot|shark (is) advised]

non_shockable:
  label: non-shockable rhythm
  kind: finding
  merge_s: 30
  renewed_by: [shock]
  phrases: [non shockable, nonshockable|unshockable]
  stated: [no shock|shot|shark (is) advised, shock (is) not advised, not (a) shockable]

vt:
  label: ventricular tachycardia
  kind: finding
  renewed_by: [shock, rhythm_check, cardioversion]
  phrases: [vt|vtach|torsade*, v|ventricular tach*]

organised_rhythm:
  label: organised rhythm
  kind: finding
  merge_s: 30
  phrases:
    - organised|organized rhythm|complexes|activity
    - looks|is|looking organised|organized
    - ^ organised|organized $
    - sinus rhythm|tach*
    - like|is|in sinus $
    - perfusing rhythm
  decoys: [trolley|cart|room|team|everything|drawer is|looks organised|organized]

unresponsive:
  label: unresponsive
  kind: finding
  merge_s: 600
  phrases: [unresponsive|unconscious|unrousable|unarousable|comatose|obtunded|drowsy|stuporous]
  stated:
    - not responding|responsive|rousable|arousable|conscious|awake|waking
    - not wake|rouse|swallow
    - not get him|her to wake
    - no response
    - responding|responds|groaning (only) to pain
    - gcs (is|of) <3-12>
    - lost consciousness
  absent:
    - he|she|patient is (now|fully|wide) awake|alert|conscious
    - awake and alert|talking|oriented|orientated|swallowing
    - alert and oriented|orientated|talking
    - gcs (is|of) 15
    - can|able (to) swallow
    - swallowing safely
  decoys:
    - not responding to ~ atropine|adrenaline|epi*|fluid*|treatment|naloxone|narcan|bleep*|page*|call*
    - no response to|from

apnoea:
  label: not breathing
  kind: finding
  merge_s: 120
  phrases: [apnoe*|apneic|apnea, agonal, respiratory arrest]
  stated: [not|stopped|no breathing, no respiratory effort, no chest rise $]
  absent: [breathing on|for ~ own|herself|himself, breathing again|normally|spontaneously|fine|well]
  decoys: [sleep apnoea|apnea]

slow_breathing:
  label: slow breathing
  kind: finding
  merge_s: 120
  phrases: [respiratory depression, hypoventilat*|bradypn*]
  stated:
    - barely|hardly breathing
    - breathing (is) (very) slow*|shallow*
    - shallow|slow breath*|resp*

hypotension:
  label: hypotension
  kind: finding
  phrases: [hypotensi*]
  stated: [pressure|bp is (very|really|still) low|unrecordable|tanking|crashing|dropping]

hypoglycaemia:
  label: hypoglycaemia
  kind: finding
  phrases: [hypoglyc*, is|a|severe|having|another hypo $]
  stated:
    - sugar|sugars|glucose|bm|bgl|cbg is|are (very|really|still|critically) low
    - meter|glucometer (just) says|reads|shows lo|low

anaphylaxis:
  label: anaphylaxis recognised
  kind: finding
  merge_s: 604800
  phrases: [anaphyla*, allergic reaction]
  stated: [treat* ... as|for anaphylaxis]
  sounds: [anaphylaxis, anaphylactic]
  decoys: [anaphylaxis box|kit|pack|drawer|guideline*|algorithm]

opioid_overdose:
  label: opioid overdose recognised
  kind: finding
  merge_s: 604800
  phrases:
    - overdos*
    - opioid|opiate|narcotic|morphine toxicity|effect|poisoning|induced
    - narcotised|narcotized|narced|oversedated
    - too much morphine|fentanyl|opioid*|opiate*|oxycodone|dilaudid

transplant:
  label: heart transplant
  kind: finding
  merge_s: 604800
  lasting: true
  phrases:
    - heart|cardiac transplant*
    - transplanted heart
    - transplant patient|recipient
    - had|has a transplant
    - heart (and) lung transplant*

child:
  label: the patient is a child
  kind: finding
  merge_s: 604800
  lasting: true
  phrases:
    - <0-15> year|years|yr old
    - <n> month|months|week|weeks old
    - patient|this|he|she is a|an child|infant|baby|toddler|kid
    - paediatric|pediatric|infant|child patient|arrest|code|case|mode
    - the|this child|baby|infant|toddler|kid is|has|was|collapsed|stopped|needs|not
    - the|this|a little girl|boy
    - age|aged <0-15> $
    - <0-15> yo
  decoys:
    - old son|daughter|grand*|niece|nephew|brother|sister|dog|cat|stent|valve|graft|ecg|ekg|scan|wound
    - his|her|has|their|my|your (a) <n> year|years|month|months old
    - point <n> year|years old
    - daughter|son|grand*|niece|nephew|kid|kids (is) (only|just) <n> year|years|month|months old

rescue_breaths:
  label: rescue breaths
  merge_s: 15
  implies: [bag_mask]
  phrases:
    - rescue breath*
    - give|giving|gave|doing|delivering (him|her) 2|some breaths|breath|breasts
  stated: [^ 2 (rescue) breaths $, 2 breaths given|in|delivered]
