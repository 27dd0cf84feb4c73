"""tf.contrib.image."""

from tfcompat_legacy.contrib._exports import export

export(globals(), {
    ".colors": "adjust_hsv_in_yiq random_hsv_in_yiq",
    ".on_host": "bipartite_match connected_components",
    ".stereograms": "single_image_random_dot_stereograms",
    ".transforms": """
        angles_to_projective_transforms compose_transforms flat_transforms_to_matrices matrices_to_flat_transforms
        rotate transform translate translations_to_projective_transforms""",
    ".warps": "dense_image_warp interpolate_spline sparse_image_warp",
})  # fmt: skip
