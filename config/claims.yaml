# The claims, and the rules that turn measurements into verdicts.
#
#   section         where the paper says it; a row without one is not in the paper
#   measured        experiment/measure/method: a row of metrics/<experiment>.csv
#   baseline        another such row, or a number such as chance
#   better          higher or lower
#   paper           the paper's number, if it gives one
#   margin          how far from that number still counts as the same (default 0)
#   threshold       what the paper's words are held to, where it gives no number
#   beats_baseline  the 95% interval of the gain, paired by seed, must lie above zero (default true)
#   requires        a claim without which this one would hold trivially
#   worst_seed      judge the worst seed instead of the mean
#   question        an open question that the row answers, with a yes if it is "exceeded"
#
# A claim of the paper is "reproduced" if it meets all of its rules, and "exceeded" if its whole
# interval is also beyond the paper's number. Any other row is "exceeded" or "no gain".

filters.reconstruction:
  section: "4.1"
  claim: Transformed images are rebuilt almost perfectly
  unit: "% of variance unexplained"
  measured: filters/shift.unexplained/model
  baseline: filters/shift.unexplained/untrained
  better: lower
  threshold: 5

filters.shift.fourier:
  section: "4.1"
  claim: Shifts give a Fourier basis
  unit: "% of energy in one grating"
  measured: filters/shift.fourier/model
  baseline: filters/shift.fourier/untrained
  better: higher
  threshold: 80

filters.shift.phase:
  section: "4.1"
  claim: An output filter is its input filter, phase-shifted
  unit: "% of factors"
  measured: filters/shift.phase/model
  baseline: filters/shift.phase/untrained
  better: higher
  threshold: 80

filters.shift.quadrature:
  section: "4.1"
  claim: Many input and output filters are about 90° apart
  unit: "% of factors"
  measured: filters/shift.quadrature/model
  baseline: 25
  better: higher
  threshold: 33

filters.shift.partners:
  section: "4.1"
  claim: Within a bank too, many filters have a quadrature partner
  unit: "% of filters"
  measured: filters/shift.partners/model
  baseline: filters/shift.partners/untrained
  better: higher
  threshold: 33

filters.shift.coverage:
  section: "4.1"
  claim: Frequencies and orientations are covered evenly
  unit: "% of frequencies"
  measured: filters/shift.coverage/model
  baseline: filters/shift.coverage/untrained
  better: higher
  threshold: 80

filters.seeds:
  section: "4.1"
  claim: No run is caught in a poor optimum
  unit: "% of energy in one grating, worst seed"
  measured: filters/shift.fourier/model
  baseline: filters/shift.fourier/untrained
  better: higher
  threshold: 80
  worst_seed: true

filters.rotation.harmonic:
  section: "4.1"
  claim: Rotations give circular harmonics
  unit: "% of energy at one angular frequency"
  measured: filters/rotation.harmonic/model
  baseline: filters/rotation.harmonic/untrained
  better: higher
  threshold: 70

filters.scale.concentric:
  section: "4.1"
  claim: Scalings give concentric shapes, read as whole rings
  unit: "% of energy that is rotationally symmetric"
  measured: filters/scale.concentric/model
  baseline: filters/scale.concentric/untrained
  better: higher
  threshold: 50

filters.scale.radial:
  section: "4.1"
  claim: Scalings give concentric shapes, read as rings, arcs or spirals
  unit: "% of change along the radius"
  measured: filters/scale.radial/model
  baseline: filters/scale.radial/untrained
  better: higher
  threshold: 67

filters.scale.rescaled:
  section: "4.1"
  claim: An output filter is its input filter, rescaled
  unit: "% correlation"
  measured: filters/scale.rescaled/model
  baseline: filters/scale.rescaled/untrained
  better: higher
  threshold: 70

filters.split.halves:
  section: "4.1"
  claim: Split screens give filters that are zero in one half
  unit: "% of energy in the stronger half"
  measured: filters/split.halves/model
  baseline: filters/split.halves/untrained
  better: higher
  threshold: 90

filters.kernel.fourier:
  section: "4.1"
  claim: Random kernels give Fourier filters too
  unit: "% of energy in one grating"
  measured: filters/kernel.fourier/model
  baseline: filters/kernel.fourier/untrained
  better: higher
  threshold: 80

filters.sizes:
  section: "4.1"
  claim: Results are similar from 8×8 to 40×40
  unit: "% of energy in one grating, worst size"
  measured: sizes/lowest.fourier/model
  baseline: sizes/lowest.fourier/untrained
  better: higher
  threshold: 70

speed.crossover:
  section: "4.1"
  claim: Factoring pays from about 12×12
  unit: pixels a side
  measured: speed/crossover/factored
  baseline: speed/crossover/unfactored
  better: lower
  paper: 12
  margin: 2
  beats_baseline: false

speed.small:
  section: "4.1"
  claim: For very small patches, factoring is a little slower
  unit: times as fast, smallest patch
  measured: speed/gain.smallest/factored
  baseline: 1
  better: lower

speed.growth:
  section: "4.1"
  claim: The gain from factoring grows with the patch
  unit: times as fast, largest patch
  measured: speed/gain.largest/factored
  baseline: speed/gain.smallest/factored
  better: higher
  threshold: 1.5

usps.invariant:
  section: "4.1"
  claim: Affine filters respond alike before and after a transformation
  unit: "% correlation"
  measured: usps/invariance/model
  baseline: usps/invariance/untrained
  better: higher
  threshold: 50

usps.filters:
  section: "4.1"
  claim: On USPS, 100 affine input filters beat pixels as features
  unit: "% test error"
  measured: usps/error/model
  baseline: usps/error/pixels
  better: lower

usps.pca:
  section: "4.1"
  claim: 100 PCA features do worse than pixels
  unit: "% test error"
  measured: usps/error/pca
  baseline: usps/error/pixels
  better: higher

usps.pca.whitened:
  section: "4.1"
  claim: 100 whitened PCA features do worse than pixels
  unit: "% test error"
  measured: usps/error/pca_whitened
  baseline: usps/error/pixels
  better: higher
  paper: 11.0
  margin: 1.5

usps.energy:
  claim: Energies of quadrature pairs, proposed in footnote 4, beat pixels
  unit: "% test error"
  measured: usps/error/energy
  baseline: usps/error/pixels
  better: lower

usps.metric:
  claim: The metric learned from warped blobs helps on USPS
  unit: "% test error"
  measured: usps_metric/error/model
  baseline: usps_metric/error/euclidean
  better: lower

analogy.overlap:
  section: "4.2"
  claim: A rotation seen on a bar transfers to digits and faces
  unit: "% overlap with the true rotation"
  measured: analogy/overlap/model
  baseline: analogy/overlap/copy
  better: higher
  threshold: 70

faces.metric:
  section: "4.2"
  claim: The learned metric matches upright faces to rotated ones
  unit: "% correct"
  measured: faces/correct/model
  baseline: faces/correct/euclidean
  better: higher
  paper: 36

faces.euclidean:
  section: "4.2"
  claim: There, Euclidean distance is little better than guessing
  unit: "% correct"
  measured: faces/correct/euclidean
  baseline: 2.5
  better: lower
  paper: 4.5
  margin: 3
  beats_baseline: false

video.fourier:
  section: "4.3"
  claim: Video gives very clean gratings
  unit: "% of energy in one grating"
  measured: video/video.fourier/model
  baseline: video/video.fourier/untrained
  better: higher
  threshold: 70

video.second:
  claim: The second video model, whose metric is used on MNIST, has cleaner gratings than Figure 5's
  unit: "% of energy in one grating"
  measured: video/video_metric.fourier/model
  baseline: video/video.fourier/model
  better: higher

video.phase:
  section: "4.3"
  claim: Its output filters are its input filters, phase-shifted
  unit: "% of factors"
  measured: video/video.phase/model
  baseline: video/video.phase/untrained
  better: higher
  threshold: 80

video.unused:
  section: "4.3"
  claim: Many factors end near zero
  unit: "% of factors"
  measured: video/video.unused/model
  baseline: video/video.unused/untrained
  better: higher
  threshold: 20

video.gaussian:
  section: "4.3"
  claim: Gaussian observables give similar filters
  unit: "% of energy in one grating"
  measured: video/video_gaussian.fourier/model
  baseline: video/video_gaussian.fourier/untrained
  better: higher
  threshold: 70

video.stability:
  section: "4.3"
  claim: Binary outputs bear larger learning rates than Gaussian ones
  unit: ratio of the largest stable rates
  measured: stability/ratio/binary
  baseline: 1
  better: higher
  threshold: 1.5

mnist.metric:
  section: "4.3"
  claim: The metric learned from video helps on binarised MNIST
  unit: "% test error, k = 5"
  measured: mnist/error/model
  baseline: mnist/error/euclidean
  better: lower
  paper: 4.6
  margin: 0.2

mnist.shifted:
  section: "4.3"
  claim: It helps when every image is shifted by a pixel
  unit: "% test error, k = 5"
  measured: mnist_shifted/error/model
  baseline: mnist_shifted/error/euclidean
  better: lower
  paper: 5.1
  margin: 0.2

mnist.shifted.gain:
  section: "4.3"
  claim: It helps more with the shifts than without
  unit: points of test error saved
  measured: mnist_shifted/gain/model
  baseline: mnist/gain/model
  better: higher
  paper: 2.1
  margin: 0.2

mnist.grey:
  claim: It helps on grey MNIST too
  unit: "% test error, k = 5"
  measured: mnist_grey/error/model
  baseline: mnist_grey/error/euclidean
  better: lower

mnist.warps:
  claim: The metric learned from warped blobs helps on binarised MNIST
  unit: "% test error"
  measured: mnist_warps/error/model
  baseline: mnist_warps/error/euclidean
  better: lower

motion.population:
  section: "5"
  claim: The mapping units code a motion as a population
  unit: "% of units that a direction raises"
  measured: motion/population/model
  baseline: motion/population/untrained
  better: higher
  threshold: 10

motion.tuned:
  section: "5"
  claim: Second-level units become tuned to one direction
  unit: "% of units"
  measured: motion/tuned/model
  baseline: motion/tuned/untrained
  better: higher
  threshold: 25

motion.tuning:
  section: "5"
  claim: Most are either indifferent or so tuned
  unit: "% of units"
  measured: motion/tuned_or_indifferent/model
  baseline: motion/tuned_or_indifferent/untrained
  better: higher
  threshold: 50
  beats_baseline: false
  requires: motion.tuned

motion.direction:
  section: "5"
  claim: Vector averaging reads out one of 24 directions
  unit: "% correct"
  measured: motion/direction/model
  baseline: motion/direction/untrained
  better: higher
  threshold: 80

motion.logistic:
  section: "5"
  claim: Logistic regression reads it out better (footnote 6)
  unit: "% correct"
  measured: motion/logistic/model
  baseline: motion/direction/model
  better: higher
  threshold: 80

motion.bimodal:
  section: "5"
  claim: Two transparent motions, 90° or more apart, give two modes
  unit: "% of trials with both found"
  measured: motion/bimodal/model
  baseline: motion/bimodal/untrained
  better: higher
  threshold: 80

motion.merging:
  section: "5"
  claim: Close directions merge into their average
  unit: degrees, widest merged
  measured: motion/merging/model
  baseline: motion/merging/control
  better: higher
  threshold: 15
  beats_baseline: false
  requires: motion.bimodal

motion.repulsion:
  section: "5"
  claim: Just beyond merging, the angle is over-estimated
  unit: degrees
  measured: motion/repulsion/model
  baseline: motion/repulsion/control
  better: higher
  threshold: 1
  requires: motion.bimodal

motion.video:
  section: "5"
  claim: Filters learned from video read out direction likewise
  unit: "% correct"
  measured: motion_video/direction/model
  baseline: motion_video/direction/untrained
  better: higher
  threshold: 80

rbm.gibbs:
  section: notes
  claim: Gibbs samples converge to the exact distribution
  unit: total variation after 256 steps
  measured: rbm_small/total_variation/long_chain
  baseline: rbm_small/total_variation/one_step
  better: lower
  threshold: 0.05

rbm.gradient:
  section: notes
  claim: The CD-k gradient approaches the exact one
  unit: "% distance at k = 256"
  measured: rbm_small/gradient_error/long_chain
  baseline: rbm_small/gradient_error/one_step
  better: lower
  threshold: 15

rbm.ais:
  section: notes
  claim: AIS finds the exact log Z of a trained RBM with 20 hidden units
  unit: nats off
  measured: rbm_digits/ais_gap/most
  baseline: rbm_digits/ais_gap/fewest
  better: lower
  threshold: 0.1

rbm.denoising:
  section: notes
  claim: An RBM takes noise out of digits
  unit: "% of pixels wrong"
  measured: rbm_digits/wrong_pixels/model
  baseline: rbm_digits/wrong_pixels/noisy
  better: lower

lu.example:
  section: notes
  claim: Elimination gives the worked L, U and x, and the later L is a slip
  unit: largest difference
  measured: lu/example/elimination
  baseline: lu/example/misprint
  better: lower
  threshold: 1e-12

lu.pivoting:
  section: notes
  claim: The exchange matrix has a PLU, but no LU
  unit: 1 if factored
  measured: lu/solved/pivoting
  baseline: lu/solved/elimination
  better: higher
  threshold: 1

lu.heat:
  section: notes
  claim: The heated rod converges to its closed form at second order
  unit: order, worst source
  measured: lu/order/rod
  baseline: 1
  better: higher
  threshold: 1.95

lu.saving:
  section: notes
  claim: Factoring once saves time over ten sources
  unit: times as fast
  measured: lu/saving/once
  baseline: 1
  better: higher
  threshold: 1.2

extension.diffusion:
  claim: Diffusion gives the Laplacian's eigenvectors as filters
  unit: "% of energy in one eigenspace"
  measured: diffusion/diffusion.eigenspace/model
  baseline: diffusion/diffusion.eigenspace/untrained
  better: higher
  threshold: 70
  question: Are the filters for diffusion the Laplacian's eigenvectors, to 70% of their energy?

extension.gibbs:
  claim: At equal time, CD-25 gives a higher likelihood than CD-1
  unit: log p(y | x), nats
  measured: long_chains/log_likelihood/cd25
  baseline: long_chains/log_likelihood/cd1
  better: higher
  question: Is prolonged Gibbs sampling, of 25 steps, worth it at equal time?

extension.gibbs.short:
  claim: At equal time, CD-5 gives a higher likelihood than CD-1
  unit: log p(y | x), nats
  measured: long_chains/log_likelihood/cd5
  baseline: long_chains/log_likelihood/cd1
  better: higher
  question: Are five steps worth it?

extension.gibbs.default:
  claim: At equal time, CD-5 gives a higher likelihood than the default, mean-field CD-1
  unit: log p(y | x), nats
  measured: long_chains/log_likelihood/cd5
  baseline: long_chains/log_likelihood/mean_field
  better: higher
  question: Do five sampled steps beat our default, which samples no outputs, in likelihood?

extension.gibbs.error:
  claim: At equal time, CD-25 rebuilds better than CD-1
  unit: "% of validation variance unexplained"
  measured: long_chains/unexplained/cd25
  baseline: long_chains/unexplained/cd1
  better: lower

extension.autoencoder.time:
  claim: The gated autoencoder learns shifts sooner than CD-1
  unit: seconds to 10% unexplained
  measured: autoencoder/seconds_to_goal/autoencoder
  baseline: autoencoder/seconds_to_goal/cd1
  better: lower
  question: Does a non-probabilistic model learn sooner?

extension.autoencoder.faces:
  claim: Its metric is better on faces
  unit: "% validation error"
  measured: faces_autoencoder/validation_error/model
  baseline: faces_cd/validation_error/model
  better: lower
  question: Is its metric better on faces?

extension.autoencoder.mnist:
  claim: Its metric is better on MNIST
  unit: "% validation error"
  measured: mnist_autoencoder/validation_error/model
  baseline: mnist_autoencoder/validation_error/video_metric
  better: lower
  question: Is it better on MNIST?

extension.static.filters:
  claim: Second-order biases give cleaner video filters
  unit: "% of energy in one grating"
  measured: static/video16_static.fourier/model
  baseline: static/video16.fourier/model
  better: higher
  question: Do second-order biases factor out static structure, and leave cleaner filters?

extension.static.error:
  claim: They lower the error on video
  unit: "% of validation variance unexplained"
  measured: static/video16_static.validation_unexplained/model
  baseline: static/video16.validation_unexplained/model
  better: lower

extension.sparsity.active:
  claim: A sparsity target codes a motion with fewer units
  unit: "% of mapping units on"
  measured: sparsity/shift_sparse.active/model
  baseline: sparsity/shift.active/model
  better: lower
  question: Does sparsity give a less distributed code?

extension.sparsity.locality:
  claim: It makes the filters local
  unit: "% of energy in one quarter of the patch"
  measured: sparsity/shift_sparse.locality/model
  baseline: sparsity/shift.locality/model
  better: higher
  threshold: 50
  question: Does it make the filters local?

extension.sparsity.error:
  claim: It lowers the error
  unit: "% of validation variance unexplained"
  measured: sparsity/shift_sparse.validation_unexplained/model
  baseline: sparsity/shift.validation_unexplained/model
  better: lower

extension.flow.error:
  claim: A convolutional model gives dense motion fields
  unit: pixels of end-point error
  measured: fields/error/model
  baseline: fields/error/untrained
  better: lower
  threshold: 0.5
  question: Does a convolutional model find motion in whole frames, better than untrained filters?

extension.flow.transparent:
  claim: It finds both of two overlaid motions, from 60° apart
  unit: "% of positions, worst separation"
  measured: fields/both_found/model
  baseline: fields/both_found/untrained
  better: higher
  threshold: 90
