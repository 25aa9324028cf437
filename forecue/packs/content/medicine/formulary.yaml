# The drugs that forecue knows. No clinician has reviewed them.
#
# concept   What a dose is recorded as. By default the drug's own id.
# names     Names, brands and spellings, as phrases. The label is one already.
# within    Products that contain it, for allergies alone.
# codes     RxNorm ingredients and SNOMED CT substances, for allergies that come without a name.
# plausible The least and most that anyone gives an adult at once, in `unit`, by route. IV covers IO.
# stock     The usual strengths, in `unit` per mL.

# A class's stems place a drug that is not listed: `cef-` begins its name, and `-olol` ends it.
classes:
  penicillin: {names: [penicillin*, pcn, beta lactam*], stems: [-cillin, -cillinam], shared: true, cross: [cephalosporin]}
  cephalosporin: {names: [cephalosporin*, cefalosporin*, beta lactam*], stems: [cef-, ceph-in, ceph-ine], shared: true}
  carbapenem: {names: [carbapenem*, beta lactam*], stems: [-penem], shared: true}
  quinolone: {names: [quinolone*, fluoroquinolone*], stems: [-oxacin], shared: true}
  aminoglycoside: {names: [aminoglycoside*], shared: true}
  nsaid: {names: [nsaid*, non steroidal, nonsteroidal, salicylate*], stems: [-profen, -fenac, -oxicam, -coxib, -metacin, -methacin], shared: true}
  opiate: {names: [opiate*], stems: [-codone, -codeine, -morphone], shared: true}
  opioid: {names: [opioid*, opiate*, narcotic*]}
  benzodiazepine: {names: [benzodiazepine*, benzo|benzos], stems: [-azepam, -azolam], shared: true}
  steroid: {names: [steroid|steroids, corticosteroid*, glucocorticoid*]}
  antihistamine: {names: [antihistamine*, anti histamine*]}
  amide: {names: [amide|amides, local anaesthetic*|anesthetic*, bupivacaine|ropivacaine|prilocaine], stems: [-vacaine], shared: true}
  beta_blocker: {names: [beta (adrenergic) block*, betablock*], stems: [-olol, -ilol, -alol], shared: true}
  calcium_blocker: {names: [calcium (channel) block*|antagonist*]}
  av_blocker: {}
  muscle_relaxant: {names: [muscle relaxant*, neuromuscular block*, paralytic*], stems: [-curonium, -curium], shared: true}
  heparin: {names: [heparins, lmwh], stems: [-parin], shared: true}
  thienopyridine: {names: [thienopyridine*], shared: true}
  hydantoin: {names: [hydantoin*], shared: true}
  ergot: {names: [ergot|ergots, ergotamine], shared: true}
  prostaglandin: {names: [prostaglandin*]}
  nitrate: {names: [nitrate|nitrates, isosorbide]}
  beta_agonist: {names: [beta (2) (adrenergic) agonist*]}
  colloid: {names: [colloid*]}

drugs:
  adrenaline:
    names: [adrenalin*, epinephrin*, epi, epipen*, jext|emerade|adrenaclick|neffy|anapen|allerject, auvi (q)]
    codes: [RXNORM:3992, SNOMED:387362001]
    essential: true
    plausible: {IV: [0.02, 1], IM: [0.1, 1], SC: [0.1, 1], nasal: [1, 2], nebulised: [1, 5], infusion: [0.001, 16]}
    stock: [{per_ml: 1, routes: [IM, SC, nebulised]}, {per_ml: 0.1, routes: [IV]}]
  amiodarone:
    names: [amiodaron*, amio, cordarone|nexterone|pacerone]
    codes: [RXNORM:703, SNOMED:372821002]
    classes: [av_blocker]
    plausible: {IV: [50, 450], infusion: [0.5, 1200], oral: [100, 600]}
    stock: [{per_ml: 50}, {per_ml: 30}]
  lidocaine:
    names: [lignocaine|lido|xylocaine]
    codes: [RXNORM:6387, SNOMED:387480006]
    classes: [amide]
    plausible: {IV: [20, 200], SC: [5, 300], infusion: [1, 2000]}
  procainamide: {names: [pronestyl], codes: [RXNORM:8700], plausible: {IV: [20, 1700]}}
  atropine:
    names: [atropin*]
    codes: [RXNORM:1223, SNOMED:372832002]
    essential: true
    plausible: {IV: [0.1, 3], IM: [0.3, 6]}
    stock: {aha: [{per_ml: 0.1}], erc: []}
  isoprenaline: {concept: chronotrope, names: [isoproterenol|isuprel], codes: [RXNORM:6054]}
  dopamine: {concept: chronotrope, codes: [RXNORM:3628, SNOMED:412383006]}
  adenosine:
    names: [adenocard|adenocor]
    codes: [RXNORM:296]
    classes: [av_blocker]
    plausible: {IV: [3, 18]}
    stock: [{per_ml: 3}]
  metoprolol: {concept: beta_blocker, names: [lopressor|betaloc], codes: [RXNORM:6918, SNOMED:372826007], classes: [beta_blocker, av_blocker], plausible: {IV: [1, 15], oral: [12.5, 200]}}
  esmolol: {concept: beta_blocker, names: [brevibloc], codes: [RXNORM:49737], classes: [beta_blocker, av_blocker]}
  labetalol: {concept: beta_blocker, names: [trandate], codes: [RXNORM:6185], classes: [beta_blocker, av_blocker], plausible: {IV: [5, 80], oral: [100, 400]}}
  propranolol: {concept: beta_blocker, names: [inderal], codes: [RXNORM:8787, SNOMED:372772003], classes: [beta_blocker, av_blocker]}
  atenolol: {concept: beta_blocker, names: [tenormin], codes: [RXNORM:1202], classes: [beta_blocker, av_blocker]}
  bisoprolol: {concept: beta_blocker, codes: [RXNORM:19484, SNOMED:386868003], classes: [beta_blocker, av_blocker]}
  diltiazem: {concept: calcium_blocker, names: [cardizem|dilt], codes: [RXNORM:3443, SNOMED:372793000], classes: [calcium_blocker, av_blocker], plausible: {IV: [5, 40], oral: [30, 360]}}
  verapamil: {concept: calcium_blocker, names: [isoptin|calan|securon], codes: [RXNORM:11170], classes: [calcium_blocker, av_blocker], plausible: {IV: [2, 15], oral: [40, 240]}}
  digoxin: {concept: other_drug, names: [lanoxin], codes: [RXNORM:3407, SNOMED:387461009], classes: [av_blocker], plausible: {IV: [0.06, 1], oral: [0.06, 1.5]}}
  magnesium:
    names: [mag, magnesium sulphate|sulfate, mgso 4]
    codes: [RXNORM:6585]
    unit: g
    plausible: {IV: [0.5, 6], IM: [1, 10], infusion: [0.5, 40]}
  calcium_chloride: {label: calcium chloride, concept: calcium, codes: [RXNORM:1901], unit: g, plausible: {IV: [0.2, 2]}, stock: [{per_ml: 0.1}]}
  calcium_gluconate: {label: calcium gluconate, concept: calcium, codes: [RXNORM:1908], unit: g, plausible: {IV: [0.5, 3]}, stock: [{per_ml: 0.1}]}
  bicarbonate: {label: sodium bicarbonate, names: [bicarb*], codes: [RXNORM:36676], unit: mmol, plausible: {IV: [10, 150]}}

  naloxone:
    names: [naloxon*, narcan*, prenoxad|nyxoid|kloxxado|evzio]
    within: [suboxone|targin|targinact|zubsolv]
    codes: [RXNORM:7242, SNOMED:372890007]
    essential: true
    plausible: {IV: [0.02, 4], IM: [0.1, 5], SC: [0.1, 2], nasal: [0.4, 8], infusion: [0.04, 10]}
    stock: [{per_ml: 0.4}, {per_ml: 1}]
  morphine: {concept: opioid, names: [oramorph|sevredol, ms contin], codes: [RXNORM:7052, SNOMED:373529000], classes: [opioid, opiate], plausible: {IV: [0.5, 20], IM: [2, 20], SC: [2, 20], oral: [2, 60]}}
  diamorphine: {concept: opioid, classes: [opioid, opiate]}
  codeine: {concept: opioid, within: [co codamol], codes: [RXNORM:2670, SNOMED:387494007], classes: [opioid, opiate]}
  oxycodone: {concept: opioid, names: [oxynorm|oxycontin|endone], within: [percocet|targin], codes: [RXNORM:7804, SNOMED:55452001], classes: [opioid, opiate]}
  hydromorphone: {concept: opioid, names: [dilaudid], codes: [RXNORM:3423], classes: [opioid, opiate], plausible: {IV: [0.1, 4]}}
  fentanyl: {concept: opioid, names: [fent|sublimaze], codes: [RXNORM:4337, SNOMED:373492002], classes: [opioid], unit: micrograms, plausible: {IV: [10, 500], IM: [25, 200], nasal: [25, 200]}}
  lorazepam: {concept: sedative, names: [ativan|loraz], codes: [RXNORM:6470, SNOMED:387106007], classes: [benzodiazepine], plausible: {IV: [0.25, 8], IM: [0.5, 4], oral: [0.5, 4]}}
  midazolam: {concept: sedative, names: [versed|midaz|hypnovel|buccolam|epistatus], codes: [RXNORM:6960, SNOMED:373476007], classes: [benzodiazepine], plausible: {IV: [0.5, 15], IM: [1, 15], nasal: [2, 15], buccal: [2.5, 10]}}
  diazepam: {concept: sedative, names: [valium|diazemuls|diastat], codes: [RXNORM:3322, SNOMED:387264003], classes: [benzodiazepine], plausible: {IV: [1, 20], rectal: [2.5, 30], oral: [2, 20]}}
  ketamine: {concept: sedative, names: [ketalar], codes: [RXNORM:6130, SNOMED:373464007], plausible: {IV: [5, 300], IM: [20, 600]}}
  propofol: {concept: sedative, names: [diprivan], codes: [RXNORM:8782, SNOMED:387423006], plausible: {IV: [10, 350]}}
  etomidate: {concept: sedative, names: [amidate], codes: [RXNORM:4177], plausible: {IV: [2, 40]}}
  rocuronium: {concept: muscle_relaxant, names: [roc|zemuron|esmeron], codes: [RXNORM:68139], classes: [muscle_relaxant], plausible: {IV: [10, 200]}}
  suxamethonium: {concept: muscle_relaxant, names: [sux|succs|succinylcholine|anectine], codes: [RXNORM:10154], classes: [muscle_relaxant], plausible: {IV: [20, 200]}}
  vecuronium: {concept: muscle_relaxant, codes: [RXNORM:71535], classes: [muscle_relaxant]}
  atracurium: {concept: muscle_relaxant, names: [cisatracurium], classes: [muscle_relaxant]}
  levetiracetam: {concept: anticonvulsant, names: [keppra], codes: [RXNORM:114477], plausible: {IV: [250, 4500]}}
  valproate: {concept: anticonvulsant, names: [valproic|epilim|depakote|depacon|divalproex], codes: [RXNORM:40254, RXNORM:11118, SNOMED:387080000], plausible: {IV: [250, 3000]}}
  phenytoin: {concept: anticonvulsant, names: [dilantin|epanutin], codes: [RXNORM:8183, SNOMED:387220006], classes: [hydantoin], plausible: {IV: [100, 2000]}}
  fosphenytoin: {concept: anticonvulsant, names: [cerebyx], codes: [RXNORM:72236], classes: [hydantoin], plausible: {IV: [100, 2000]}}

  salbutamol:
    names: [albuterol|ventolin|proventil|proair|salamol|asmol|levalbuterol|xopenex, duoneb*|combivent]
    codes: [RXNORM:435, SNOMED:372897005]
    classes: [beta_agonist]
    plausible: {nebulised: [0.6, 20], IV: [0.1, 1]}
  terbutaline: {concept: salbutamol, names: [bricanyl], codes: [RXNORM:10368], classes: [beta_agonist]}
  ipratropium: {names: [atrovent|ipratrop*, duoneb*|combivent], codes: [RXNORM:7213, SNOMED:372518007], plausible: {nebulised: [0.125, 1.5]}}
  hydrocortisone: {concept: steroid, names: [hydrocort*, solucortef|efcortesol, solu cortef], codes: [RXNORM:5492, SNOMED:396458002], classes: [steroid], plausible: {IV: [25, 500], IM: [25, 500]}}
  dexamethasone: {concept: steroid, names: [decadron|dexameth], codes: [RXNORM:3264, SNOMED:372584003], classes: [steroid], plausible: {IV: [2, 20], IM: [2, 20], oral: [2, 20]}}
  methylprednisolone: {concept: steroid, names: [methylpred*, methyl pred*, solumedrol, solu medrol], codes: [RXNORM:6902], classes: [steroid], plausible: {IV: [20, 1000], IM: [20, 250]}}
  prednisolone: {concept: steroid, names: [pred], codes: [RXNORM:8638], classes: [steroid], plausible: {oral: [5, 100]}}
  prednisone: {concept: steroid, ingredients: [prednisolone], codes: [RXNORM:8640], classes: [steroid], plausible: {oral: [5, 100]}}
  chlorphenamine: {concept: antihistamine, names: [chlorphen*, piriton], codes: [RXNORM:2400], classes: [antihistamine], plausible: {IV: [2.5, 20], IM: [2.5, 20], oral: [2, 8]}}
  diphenhydramine: {concept: antihistamine, names: [benadryl], codes: [RXNORM:3498], classes: [antihistamine], plausible: {IV: [10, 100], IM: [10, 100], oral: [12.5, 100]}}
  cetirizine: {concept: antihistamine, names: [zyrtec|reactine|piriteze], codes: [RXNORM:20610], classes: [antihistamine], plausible: {oral: [2.5, 20], IV: [2.5, 10]}}
  loratadine: {concept: antihistamine, names: [claritin], codes: [RXNORM:28889], classes: [antihistamine]}
  promethazine: {concept: antihistamine, names: [phenergan], codes: [RXNORM:8745], classes: [antihistamine]}
  fexofenadine: {concept: antihistamine, names: [allegra|telfast], classes: [antihistamine]}
  hydroxyzine: {concept: antihistamine, classes: [antihistamine]}
  famotidine: {concept: antihistamine, names: [pepcid], codes: [RXNORM:4278]}

  crystalloid:
    concept: fluids
    names: [crystalloid*, saline, hartman*, ringer|ringers, plasmalyte|normosol, plasma lyte, sodium chloride]
    diluent: true
    unit: mL
    plausible: {IV: [50, 5000]}
  gelatin: {concept: fluids, names: [gelofusin*|gelo|volplex|haemaccel|gelatine], classes: [colloid], unit: mL, plausible: {IV: [50, 2000]}}
  albumin: {concept: fluids, classes: [colloid], unit: mL}
  starch: {concept: fluids, label: hydroxyethyl starch, names: [hetastarch|voluven|volulyte|hespan|starch], classes: [colloid], unit: mL}
  red_cells: {concept: blood, label: red cells, names: [red blood cells, packed cells|reds, prbc*|rbcs, o neg*|pos*, whole blood], unit: units, plausible: {IV: [1, 10]}}
  plasma: {concept: blood, names: [ffp|octaplas|lyoplas], unit: units, plausible: {IV: [1, 10]}}
  platelets: {concept: blood, unit: units, plausible: {IV: [1, 6]}}
  glucose:
    names: [dextrose, glucogel|hypostop|glucotabs|glutose|lucozade|glucojuice|dextrogel]
    codes: [RXNORM:4850, SNOMED:67079006]
    essential: true
    diluent: true
    unit: g
    plausible: {IV: [2, 50], oral: [4, 60], buccal: [4, 40], infusion: [1, 100]}
    stock: [{per_ml: 0.1}, {per_ml: 0.2}, {per_ml: 0.5}]
  glucagon: {names: [glucagen|baqsimi|gvoke], codes: [RXNORM:4832], plausible: {IM: [0.5, 2], SC: [0.5, 2], IV: [0.5, 10], nasal: [3, 3]}}
  insulin: {names: [actrapid|novorapid|humulin|humalog|novolog|novolin], codes: [RXNORM:253182, SNOMED:67866001], unit: units, plausible: {IV: [1, 100], SC: [1, 100]}}

  piperacillin_tazobactam: {label: piperacillin-tazobactam, concept: antibiotic, names: [piperacillin, tazocin|zosyn|piptaz|taz, pip taz*], codes: [RXNORM:8339, RXNORM:74169, SNOMED:372836004], classes: [penicillin], unit: g, plausible: {IV: [2, 4.5]}}
  amoxicillin: {concept: antibiotic, names: [amoxycillin|amoxil|augmentin|amox, co amox*, coamox*], codes: [RXNORM:723, SNOMED:372687004], classes: [penicillin]}
  ampicillin: {concept: antibiotic, names: [unasyn], codes: [RXNORM:733], classes: [penicillin]}
  flucloxacillin: {concept: antibiotic, names: [fluclox|nafcillin|oxacillin|dicloxacillin], classes: [penicillin]}
  benzylpenicillin: {concept: antibiotic, names: [penicillin, benpen], codes: [RXNORM:7980, RXNORM:7984, RXNORM:70618, SNOMED:764146007, SNOMED:91936005, SNOMED:372725003], classes: [penicillin]}
  ceftriaxone: {concept: antibiotic, names: [rocephin], codes: [RXNORM:2193, SNOMED:372670001], classes: [cephalosporin], unit: g, plausible: {IV: [0.25, 4], IM: [0.25, 2]}}
  cefepime: {concept: antibiotic, names: [maxipime], codes: [RXNORM:20481, SNOMED:96048006], classes: [cephalosporin], unit: g, plausible: {IV: [0.5, 2]}}
  cefazolin: {concept: antibiotic, names: [cephazolin|ancef], codes: [RXNORM:2180], classes: [cephalosporin]}
  cefuroxime: {concept: antibiotic, codes: [RXNORM:2194], classes: [cephalosporin]}
  cefotaxime: {concept: antibiotic, names: [ceftazidime], classes: [cephalosporin]}
  cefalexin: {concept: antibiotic, names: [cephalexin|keflex], codes: [RXNORM:2231], classes: [cephalosporin]}
  meropenem: {concept: antibiotic, names: [mero|merrem|meronem], codes: [RXNORM:29561, SNOMED:387540000], classes: [carbapenem], unit: g, plausible: {IV: [0.5, 2]}}
  levofloxacin: {concept: antibiotic, names: [levaquin], codes: [RXNORM:82122, SNOMED:387552007], classes: [quinolone], plausible: {IV: [250, 750], oral: [250, 750]}}
  ciprofloxacin: {concept: antibiotic, names: [cipro], codes: [RXNORM:2551, SNOMED:372840008], classes: [quinolone]}
  gentamicin: {concept: antibiotic, names: [gent], codes: [RXNORM:1596450], classes: [aminoglycoside]}
  vancomycin: {concept: antibiotic, names: [vanc|vanco], codes: [RXNORM:11124, SNOMED:372735009]}
  teicoplanin: {concept: antibiotic, names: [teic]}
  metronidazole: {concept: antibiotic, names: [flagyl], codes: [RXNORM:6922, SNOMED:372602008]}
  clindamycin: {concept: antibiotic, names: [clinda], codes: [RXNORM:2582, SNOMED:372786004]}
  aztreonam: {concept: antibiotic, codes: [RXNORM:1272]}
  noradrenaline: {names: [noradrenalin*|norepi*|norad|levophed|levo, nor adrenalin*|epi|epinephrine], codes: [RXNORM:7512, SNOMED:45555007], plausible: {infusion: [0.001, 16]}}
  metaraminol: {concept: noradrenaline, names: [aramine], plausible: {IV: [0.25, 5]}}
  phenylephrine: {concept: noradrenaline, names: [neosynephrine], codes: [RXNORM:8163]}
  vasopressin: {concept: noradrenaline, codes: [RXNORM:11149, SNOMED:77671006], unit: units}

  aspirin: {names: [asa|disprin|ecosprin, acetylsalicyl*], codes: [RXNORM:1191, SNOMED:387458008], classes: [nsaid], plausible: {oral: [75, 900], rectal: [150, 600], IV: [75, 500]}}
  ibuprofen: {concept: other_drug, names: [brufen|advil|motrin|nurofen], codes: [RXNORM:5640, SNOMED:387207008], classes: [nsaid]}
  naproxen: {concept: other_drug, names: [aleve], codes: [RXNORM:7258, SNOMED:372588000], classes: [nsaid]}
  diclofenac: {concept: other_drug, names: [voltaren|voltarol], codes: [RXNORM:3355], classes: [nsaid]}
  ketorolac: {concept: other_drug, names: [toradol], codes: [RXNORM:35827], classes: [nsaid]}
  ticagrelor: {concept: antiplatelet, names: [brilinta|brilique], codes: [RXNORM:1116632, SNOMED:698805004], plausible: {oral: [60, 180]}}
  prasugrel: {concept: antiplatelet, names: [effient|efient], codes: [RXNORM:613391, SNOMED:443129001], classes: [thienopyridine], plausible: {oral: [5, 60]}}
  clopidogrel: {concept: antiplatelet, names: [plavix], codes: [RXNORM:32968, SNOMED:386952008], classes: [thienopyridine], plausible: {oral: [75, 600]}}
  heparin: {concept: anticoagulant, codes: [RXNORM:5224, SNOMED:372877000], classes: [heparin], unit: units, plausible: {IV: [500, 10000], SC: [2500, 20000]}}
  enoxaparin: {concept: anticoagulant, names: [clexane|lovenox], codes: [RXNORM:67108, SNOMED:372562003], classes: [heparin]}
  fondaparinux: {concept: anticoagulant, names: [arixtra|fonda]}
  glyceryl_trinitrate:
    label: {aha: nitroglycerin, erc: glyceryl trinitrate}
    concept: nitrate
    names: [nitroglycerin*|nitro|gtn|ntg|nitrolingual|nitrostat|anginine, glyceryl trinitrate]
    codes: [RXNORM:4917, SNOMED:387404004]
    classes: [nitrate]
    plausible: {sublingual: [0.3, 1.2], infusion: [0.005, 50]}
  alteplase: {concept: thrombolysis, names: [tpa|activase|actilyse], codes: [RXNORM:8410], plausible: {IV: [5, 100]}}
  tenecteplase: {concept: thrombolysis, names: [tnk|tnkase|metalyse], codes: [RXNORM:259280], plausible: {IV: [15, 50]}}
  streptokinase: {concept: thrombolysis}

  tranexamic_acid: {label: tranexamic acid, names: [tranexamic|txa|cyklokapron|tranex], codes: [RXNORM:10691, SNOMED:386960009], unit: g, plausible: {IV: [0.5, 2], IM: [0.5, 2]}}
  oxytocin: {names: [syntocinon|synto|pitocin, syntometrine], codes: [RXNORM:7824, SNOMED:112115002], unit: units, plausible: {IV: [1, 40], IM: [5, 10], infusion: [5, 80]}}
  ergometrine: {names: [ergonovine|ergo, syntometrine], codes: [RXNORM:4021], classes: [ergot], plausible: {IM: [0.2, 0.5], IV: [0.1, 0.5]}}
  methylergonovine: {concept: ergometrine, names: [methergine|methergin|methylergometrine], codes: [RXNORM:6883], classes: [ergot], plausible: {IM: [0.2, 0.2], IV: [0.1, 0.2], oral: [0.2, 0.2]}}
  carboprost: {names: [hemabate|haemabate], codes: [RXNORM:2051], classes: [prostaglandin], plausible: {IM: [0.25, 0.5]}}
  misoprostol: {names: [cytotec|miso], codes: [RXNORM:42331], classes: [prostaglandin], plausible: {sublingual: [0.2, 1], rectal: [0.2, 1], oral: [0.2, 1], buccal: [0.2, 1]}}

  paracetamol: {concept: other_drug, names: [acetaminophen|tylenol|panadol|perfalgan|calpol], codes: [RXNORM:161, SNOMED:387517004], plausible: {IV: [250, 1000], oral: [250, 1500], rectal: [250, 1500]}}
  ondansetron: {concept: other_drug, names: [zofran], codes: [RXNORM:26225, SNOMED:372487007]}
  flumazenil: {concept: other_drug, names: [anexate|romazicon], codes: [RXNORM:4457]}
  furosemide: {concept: other_drug, names: [frusemide|lasix], codes: [RXNORM:4603, SNOMED:387475002]}
  aminophylline: {concept: other_drug}
  dobutamine: {concept: other_drug}
  ephedrine: {concept: other_drug}
  glycopyrrolate: {concept: other_drug, names: [glycopyrronium]}
  hydralazine: {concept: other_drug}
  metoclopramide: {concept: other_drug, names: [maxolon|reglan]}
  thiamine: {concept: other_drug, names: [pabrinex]}
