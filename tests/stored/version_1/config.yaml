methods:
  small: {use: "leakgauge.synthesis.study.default:generate", takes: [epsilon], params: {rows: 300}}
  evolved: {use: "leakgauge.synthesis.study.tabpe.generate", takes: [epsilon], params: {rows: 50}}
  sample: {use: "leakgauge.synthesis.study.ceilings:real_sample", params: {epsilon: .inf}}
studies:
  mine: {seeds: 2, base: {rows: 200, levels: 50, smoothing: 0}}
  private: {kind: synthesis, default: false, seeds: 1, runs: {own: {methods: [small, evolved], epsilons: [1]}}}
  ceiling: {kind: synthesis, default: false, seeds: 1, runs: {own: {methods: [sample]}}}
