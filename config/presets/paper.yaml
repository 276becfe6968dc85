# The 2010 recipe: sampled CD-1 at a rate of 0.01 from small weights, on dots, with no centring,
# decay or annealing. The momentum is not in the paper's text, but is in its authors' script, and
# nothing is learned without it. All of it takes hours on a CPU.

streams:
  faces: { pattern: dots, density: 0.1, blur: null }
  video: { max_gap: 1, augment: false }
  video_grey: { max_gap: 1, augment: false }

models:
  shift: &plain
    n_factors: 200
    n_steps: 240000
    optimiser: sgd
    learning_rate: 0.01
    momentum: 0.9
    anneal: 0
    weight_decay: 0
    initial_sd: 0.01
    bias_sd: 0
    centre: false
    mean_field: false
  rotation: *plain
  scale: *plain
  affine: { <<: *plain, n_factors: 100 }
  kernel: *plain
  split: *plain
  shift8: { <<: *plain, n_factors: 100, n_mappings: 100 }
  shift24: { <<: *plain, n_factors: 100, n_mappings: 100 }
  shift40: { <<: *plain, n_factors: 100, n_mappings: 100 }
  motion: *plain
  faces: &large { <<: *plain, n_steps: 120000, learning_rate: 0.003 } # at 0.01 it diverges
  video: *large
  video_gaussian: { <<: *plain, n_steps: 120000, learning_rate: 0.0005 }
  video_metric: null

experiments:
  speed:
    seconds: 600
    training: { optimiser: sgd, learning_rate: 0.01, initial_sd: 0.01, centre: false, mean_field: false }
  video: { models: [video, video_gaussian] }
  mnist: &one_video_model { model: video, also: [] }
  mnist_shifted: *one_video_model
  mnist_grey: *one_video_model
  mnist_autoencoder: null

figures:
  video_filters: { models: [video_gaussian], caption: The video model with Gaussian outputs. }
  autoencoder: null

claims:
  video.second: null
