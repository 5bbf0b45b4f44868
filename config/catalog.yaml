# The names that studies can use. Add your own under the same keys in config.yaml; README.md explains them.

encoders:
  naive: {use: "leakgauge.encoders.naive:NaiveTargetEncoder", scope: before_split, takes: [smoothing]}
  in_fold: {use: "leakgauge.encoders.naive:NaiveTargetEncoder", scope: in_fold, takes: [smoothing]}
  oof: {use: "leakgauge.encoders.target:TargetEncoder", scope: cross_fitted, takes: [smoothing]}
  leave_one_out: {use: "leakgauge.encoders.leave_one_out:LeaveOneOutEncoder"}
  ordered: {use: "leakgauge.encoders.ordered:OrderedTargetEncoder"}
  woe: {use: "leakgauge.encoders.woe:WoeEncoder", scope: cross_fitted}
  onehot: {use: "leakgauge.encoders.onehot:OneHotEncoder"}
  label: {use: "leakgauge.encoders.ordinal:OrdinalEncoder"}
  hashing: {use: "leakgauge.encoders.hashing:HashingEncoder"}
  count: {use: "leakgauge.encoders.count:CountEncoder"}
  embedding: {use: "leakgauge.encoders.embedding:EmbeddingEncoder"}
  pretrained: {use: "leakgauge.encoders.pretrained:PretrainedEncoder"}
  native: {use: "leakgauge.encoders.ordinal:OrdinalEncoder", as_categories: true}

learners:
  lightgbm: {use: "leakgauge.evaluation.learners.boosting:fit", takes: [fast_path], categories: true}
  linear: {use: "leakgauge.evaluation.learners.linear:fit"}
  neighbours: {use: "leakgauge.evaluation.learners.neighbours:fit"}

sources:
  noise: {use: "leakgauge.data.sources.synthetic:noise", takes: [rows, levels, skew, equal_counts, task]}
  informative: {use: "leakgauge.data.sources.synthetic:informative", takes: [rows]}
  level_effects: {use: "leakgauge.data.sources.synthetic:level_effects", takes: [rows, levels, skew]}
  adult: {use: "leakgauge.data.sources.adult:adult", takes: [columns, numbers, noise_levels, shuffle]}
  # These two serve `data: pmlb:NAME` and `data: PATH`.
  pmlb:
    use: "leakgauge.data.sources.table:pmlb"
    takes: [positive, task, columns, numbers, noise_levels, shuffle]
  file:
    use: "leakgauge.data.sources.table:table"
    takes: [sheet, target, positive, task, columns, numbers, noise_levels, shuffle]

methods:
  official: {use: &tabpe "leakgauge.studies.synthesis.tabpe:generate", takes: [epsilon], params: {embedding: official}}
  robust_numeric: {use: *tabpe, takes: [epsilon], params: {embedding: robust_numeric}}
  adult_semantic: {use: *tabpe, takes: [epsilon], params: {embedding: adult_semantic}}
  public_fe: {use: *tabpe, takes: [epsilon], params: {embedding: public_fe}}
  robust_no_presence: {use: *tabpe, takes: [epsilon], params: {embedding: robust_no_presence}}
  robust_no_capital: {use: *tabpe, takes: [epsilon], params: {embedding: robust_no_capital}}
  default: {use: &default "leakgauge.studies.synthesis.default:generate", takes: [epsilon]}
  default_10000: {use: *default, takes: [epsilon], params: {rows: 10000}}
  default_no_schema: {use: *default, takes: [epsilon], params: {schema: false}}
  real_1000: {use: "leakgauge.studies.synthesis.ceilings:real_sample", params: {epsilon: .inf}}
  real_full: {use: "leakgauge.studies.synthesis.ceilings:real_full", params: {epsilon: .inf}}
  majority: {use: "leakgauge.studies.synthesis.ceilings:majority", params: {epsilon: .inf}}

pmlb:
  cache: results/pmlb
  timeout: 120
