$schema: "https://json-schema.org/draft/2020-12/schema"
description: The config of the leakgauge workflow. Wherever null is allowed, it drops a shipped entry.
type: object
additionalProperties: false
required: [studies]
properties:
  version: {description: The format of this config., const: 1}
  seeds:
    description: The number of seeds for every study, counted from its first seed. Null leaves each study its own.
    type: [integer, "null"]
    minimum: 1
  fast_path:
    description: Let LightGBM train on equal rows collapsed into weights, where that leaves the scores unchanged.
    type: boolean
  pmlb:
    description: How data sets named pmlb:NAME are fetched.
    type: object
    additionalProperties: false
    properties:
      cache: {description: The folder that holds them., type: string}
      timeout: {description: Seconds to wait for a download., type: number, exclusiveMinimum: 0}
  studies:
    description: The studies. Each name is a Snakemake target and a folder under results.
    type: object
    propertyNames: {type: string, pattern: "^[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*$"}
    additionalProperties:
      if: {type: object, required: [kind], properties: {kind: {const: synthesis}}}
      then: {$ref: "#/$defs/synthesis_study"}
      else: {$ref: "#/$defs/encoding_study"}
  encoders:
    description: The encoders that conditions can name.
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties:
      type: [object, "null"]
      additionalProperties: false
      required: [use]
      properties:
        use: {$ref: "#/$defs/use"}
        params: {$ref: "#/$defs/params"}
        takes: {$ref: "#/$defs/takes"}
        scope:
          description: Which rows' labels it may see. The default is in_fold, as in a Pipeline.
          enum: [before_split, in_fold, cross_fitted]
        as_categories: {description: Hand its output to the learner as level codes., type: boolean}
  learners:
    description: The learners that conditions can name.
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties:
      type: [object, "null"]
      additionalProperties: false
      required: [use]
      properties:
        use: {$ref: "#/$defs/use"}
        params: {$ref: "#/$defs/params"}
        takes: {$ref: "#/$defs/takes"}
        categories: {description: It has its own handling of level codes., type: boolean}
  sources:
    description: The data sources that conditions can name.
    $ref: "#/$defs/catalog"
  methods:
    description: The table generators that a synthesis study can name.
    $ref: "#/$defs/catalog"

$defs:
  name: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_.-]{0,59}$"}
  names: {type: array, items: {type: string}, uniqueItems: true}
  some_names: {$ref: "#/$defs/names", minItems: 1}
  use: {description: "An import path, module:name or file.py:name.", type: string}
  params: {description: Keyword arguments for it., type: [object, "null"]}
  takes: {description: The settings of a condition that it gets as keyword arguments., $ref: "#/$defs/names"}
  catalog:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties:
      type: [object, "null"]
      additionalProperties: false
      required: [use]
      properties:
        use: {$ref: "#/$defs/use"}
        params: {$ref: "#/$defs/params"}
        takes: {$ref: "#/$defs/takes"}

  title: {description: The study's heading in the report., type: string}
  default: {description: Whether it runs when no target is given. The default is true., type: boolean}
  first_seed: {description: The first seed. The default is 42., type: integer, minimum: 0, maximum: 2000000000}
  seeds: {description: The number of seeds. The default is 20., type: integer, minimum: 1}

  encoding_study:
    type: [object, "null"]
    additionalProperties: false
    properties:
      kind: {description: "What a cell does: encoding (the default) or synthesis.", enum: [encoding, synthesis]}
      title: {$ref: "#/$defs/title"}
      default: {$ref: "#/$defs/default"}
      first_seed: {$ref: "#/$defs/first_seed"}
      seeds: {$ref: "#/$defs/seeds"}
      chapter:
        description: The text and figures of its section. The default, general, suits any grid.
        enum: [general, leakage, encoders, extensions]
      encoders: {description: The encoders of each condition. The default is naive and oof., $ref: "#/$defs/some_names"}
      reference: {description: The encoder whose gap the others are tested against. The default is oof., type: string}
      base:
        description: Settings that every condition inherits. The primary test is at this condition.
        $ref: "#/$defs/settings"
      sweeps:
        description: Each moves one setting away from the base. A plain list moves the setting of the sweep's name.
        type: [object, "null"]
        propertyNames: {$ref: "#/$defs/name"}
        additionalProperties:
          if: {type: array}
          then: {$ref: "#/$defs/values"}
          else:
            type: [object, "null"]
            additionalProperties: false
            required: [vary, values]
            properties:
              vary: {description: The setting to move., type: string}
              values: {$ref: "#/$defs/values"}
              with: {description: Other settings that differ from the base., $ref: "#/$defs/settings"}
      conditions:
        description: Conditions outside any sweep, by name. Null drops one, a sweep's point included.
        type: [object, "null"]
        propertyNames: {$ref: "#/$defs/name"}
        additionalProperties: {$ref: "#/$defs/settings"}
      matched:
        description: Pairs of conditions whose gaps are compared. A pair is skipped if one was dropped.
        type: [array, "null"]
        items: {$ref: "#/$defs/names", minItems: 2, maxItems: 2}
      pooled:
        description: The sweeps over which the reference's gap is pooled.
        type: [array, "null"]
        items: {type: string}
      anatomy: {description: A condition whose first seed is shown from inside., type: [string, "null"]}
      forecast: {description: Set the closed-form forecast beside the naive scores., type: boolean}
      published: {description: Set the published figures beside those of matching conditions., type: boolean}

  values:
    description: The values of the setting.
    type: array
    minItems: 1
    uniqueItems: true
    items: {type: [number, string, boolean]}

  settings:
    type: [object, "null"]
    additionalProperties: false
    properties:
      data: {description: "A name under sources, pmlb:NAME, or the path of a table.", type: string, minLength: 1}
      encoders: {description: Encoders in place of the study's., $ref: "#/$defs/some_names"}
      learner: {description: A name under learners. The default is lightgbm., type: string}
      folds: {description: The number of outer and of inner folds. The default is 5., type: integer, minimum: 2}
      smoothing:
        description: The prior's weight in a level's mean, counted in rows. Null leaves each encoder its default.
        type: [number, "null"]
        minimum: 0
      rows: {description: Development rows of made-up data., type: integer, minimum: 2, maximum: 50000000}
      levels: {description: Levels of a made-up column., type: integer, minimum: 1, maximum: 50000000}
      skew: {description: The Zipf exponent of the levels' frequencies. 0 is uniform., type: number, minimum: 0}
      equal_counts: {description: Give every level of a noise column the same number of rows., type: boolean}
      task: {description: Inferred for a table unless set., enum: [binary, multiclass, regression]}
      target: {description: A table's target column., type: string}
      positive: {description: The positive class of a table's binary target., type: [string, number, boolean]}
      columns: {description: The columns to encode. By default those that hold levels., $ref: "#/$defs/names"}
      numbers: {description: Columns that enter the model as they are. By default none., $ref: "#/$defs/names"}
      noise_levels: {description: Add a random ID with this many levels., type: integer, minimum: 0, maximum: 50000000}
      shuffle: {description: Shuffle the encoded columns against the target., type: boolean}
      sheet: {description: The sheet of a workbook. By default the fullest visible one., type: string}
      sha256: {description: The expected hash of a PMLB file's uncompressed content., type: string}

  epsilon:
    description: A privacy budget, or inf for no noise.
    if: {type: string}
    then: {const: inf}
    else: {type: number, exclusiveMinimum: 0}

  synthesis_study:
    type: object
    additionalProperties: false
    required: [runs]
    properties:
      kind: {description: Marks a study of table generators., const: synthesis}
      title: {$ref: "#/$defs/title"}
      default: {$ref: "#/$defs/default"}
      first_seed: {$ref: "#/$defs/first_seed"}
      seeds: {$ref: "#/$defs/seeds"}
      learner: {description: The classifier trained on each table. The default is lightgbm., type: string}
      ways: {description: The highest order of Wasserstein distance for every cell., enum: [1, 2, 3]}
      runs:
        description: Groups of runs. A method and budget that two groups share is computed once.
        type: object
        additionalProperties:
          type: [object, "null"]
          additionalProperties: false
          required: [methods]
          properties:
            methods: {description: Names under methods., $ref: "#/$defs/some_names"}
            epsilons:
              description: The budgets. Left out for real rows.
              type: array
              minItems: 1
              items: {$ref: "#/$defs/epsilon"}
            first_seed_ways: {description: "As ways, for the first seed of these runs.", enum: [1, 2, 3]}
