# The grid of every study. README.md beside this file explains each key.
version: 1

# Set this to run every study with fewer or more seeds: snakemake -j8 --config seeds=3
seeds: null
fast_path: true

studies:
  leakage:
    title: Target encoding and cross-validation
    chapter: leakage
    first_seed: 42
    seeds: 20
    encoders: [naive, oof]
    base: {data: noise, rows: 4000, levels: 100, smoothing: 0}
    sweeps:
      levels: [5, 20, 50, 100, 200, 1000]
      rows: [500, 2000, 4000, 8000, 20000]
      smoothing: [0, 1, 10, 100]
    conditions:
      informative: {data: informative}
      adult_noise: {data: adult, columns: [], noise_levels: 500}
      adult_native_country: {data: adult, columns: [native-country]}
    matched: [[levels_200, rows_2000], [levels_50, rows_8000]]
    pooled: [levels, rows]
    anatomy: levels_1000
    published: true

  encoders:
    title: Twelve encoders compared
    chapter: encoders
    # Five seeds keep this study within three minutes on two cores.
    seeds: 5
    encoders: [naive, in_fold, oof, leave_one_out, ordered, woe, onehot, label, hashing, count, embedding, native]
    conditions:
      adult_tree: &adult
        data: adult
        numbers: [age, capital-gain, capital-loss, hours-per-week]
        noise_levels: 5000
      adult_linear:
        <<: *adult
        learner: linear
        encoders: &no_native [naive, in_fold, oof, leave_one_out, ordered, woe, onehot, label, hashing, count, embedding]
      many_levels_tree: {data: level_effects, rows: 10000, levels: 1000}
      many_levels_linear: {data: level_effects, rows: 10000, levels: 1000, learner: linear, encoders: *no_native}

  synthesis:
    kind: synthesis
    title: Private synthetic tables
    first_seed: 0
    seeds: 3
    ways: 1
    runs:
      variants: {methods: [official, robust_numeric, adult_semantic, public_fe], epsilons: [1]}
      budgets: {methods: [official, robust_numeric, default], epsilons: [0.5, 1, 2, 4, 8, inf]}
      product: {methods: [default_10000, default_no_schema], epsilons: [1]}
      ablations:
        methods: [official, robust_numeric, robust_no_presence, robust_no_capital]
        epsilons: [inf]
        first_seed_ways: 3
      ceilings: {methods: [real_1000, real_full, majority]}

  extensions:
    title: Seven open questions
    chapter: extensions
    default: false
    forecast: true
    seeds: 20
    encoders: [naive]
    base: {data: noise, rows: 4000, levels: 100, smoothing: 0}
    sweeps:
      # 1. An informative column with many levels
      signal:
        vary: levels
        values: &many [20, 100, 500, 2000]
        with: &signal {data: level_effects, encoders: [naive, in_fold, oof, oof_smoothed]}
      signal_linear: {vary: levels, values: *many, with: {<<: *signal, learner: linear}}
      # 2. Skewed counts and strong smoothing. With equal counts, smoothing cannot change the order.
      uniform: {vary: smoothing, values: &strengths [0, 1, 10, 100, 1000, 10000], with: {levels: 200}}
      zipf: {vary: smoothing, values: *strengths, with: {levels: 200, skew: 1}}
      equal: {vary: smoothing, values: *strengths, with: {levels: 200, equal_counts: true}}
      # 3. Learners. A monotone tree cannot learn that the label falls as the value rises.
      tree: {vary: levels, values: &sizes [5, 20, 50, 200, 1000], with: {encoders: &pair [naive, oof]}}
      linear: {vary: levels, values: *sizes, with: {learner: linear, encoders: *pair}}
      neighbours: {vary: levels, values: *sizes, with: {learner: neighbours, encoders: *pair}}
      monotone: {vary: levels, values: *sizes, with: {learner: monotone_tree}}
      # 4. Tasks
      regression: {vary: levels, values: &few [20, 200, 1000], with: {task: regression, encoders: *pair}}
      multiclass: {vary: levels, values: *few, with: {task: multiclass, encoders: *pair}}
      regression_linear: {vary: levels, values: *few, with: {task: regression, learner: linear}}
      multiclass_linear: {vary: levels, values: *few, with: {task: multiclass, learner: linear}}
      # 5. Other encoders, each applied before the split
      early:
        vary: levels
        values: [5, 100, 1000]
        with: {encoders: [naive, early_leave_one_out, early_oof, early_ordered, early_onehot, early_count]}
    conditions:
      # 6. Adult's native-country, then as noise with the same counts, then as noise with even counts
      country: {data: adult, columns: [native-country]}
      country_linear: {data: adult, columns: [native-country], learner: linear}
      shuffled: {data: adult, columns: [native-country], shuffle: true}
      shuffled_linear: {data: adult, columns: [native-country], shuffle: true, learner: linear}
      even: {data: adult, columns: [], noise_levels: 42}
      even_linear: {data: adult, columns: [], noise_levels: 42, learner: linear}
      # 7. About 80 rows a level throughout. A fine tree has the bins and leaves to tell 500 levels apart.
      made_100: {rows: 8000, levels: 100}
      made_250: {rows: 20000, levels: 250}
      made_500: {rows: 39000, levels: 500, encoders: [naive, untied]}
      adult_500: {data: adult, columns: [], noise_levels: 500}
      made_500_fine: {rows: 39000, levels: 500, encoders: [naive, untied], learner: fine_tree}
      made_100_equal: {rows: 8000, levels: 100, equal_counts: true}
      made_100_coarse: {rows: 8000, levels: 100, learner: coarse_tree}
      made_100_linear: {rows: 8000, levels: 100, learner: linear}
      made_500_linear: {rows: 39000, levels: 500, learner: linear}
    # The experiments that could refute each cause.
    matched:
      - [equal_10000, equal_0]
      - [zipf_10000, zipf_1]
      - [monotone_20, tree_20]
      - [monotone_50, tree_50]
      - [even_linear, shuffled_linear]
      - [shuffled_linear, shuffled]
      - [even, shuffled]
      - [adult_500, made_500]
      - [made_500_linear, made_100_linear]
      - [made_500_fine, made_500]
      - [made_100_coarse, made_100]
      - [made_100_equal, made_100]

# Variants for the extensions. catalog.yaml has the standard names.
encoders:
  oof_smoothed: {use: "leakgauge.encoders:TargetEncoder", scope: cross_fitted}
  untied: {use: "leakgauge.studies.encoding.untied:UntiedTargetEncoder", scope: before_split}
  early_leave_one_out: {use: "leakgauge.encoders.leave_one_out:LeaveOneOutEncoder", scope: before_split}
  early_oof: {use: "leakgauge.encoders:TargetEncoder", scope: before_split}
  early_ordered: {use: "leakgauge.encoders:OrderedTargetEncoder", scope: before_split}
  early_onehot: {use: "leakgauge.encoders:OneHotEncoder", scope: before_split}
  early_count: {use: "leakgauge.encoders:CountEncoder", scope: before_split}

learners:
  monotone_tree: {use: &boosting "leakgauge.evaluation.learners.boosting:fit", params: {monotone_constraints: [1]}}
  fine_tree: {use: *boosting, params: {max_bin: 1023, num_leaves: 512}}
  coarse_tree: {use: *boosting, params: {max_bin: 51}}
