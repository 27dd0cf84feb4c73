"""Invertible maps that know their Jacobians."""

from typing import TYPE_CHECKING, Any

from tfcompat_legacy.contrib._exports import export

export(globals(), {
    ".affine": "Affine AffineLinearOperator AffineScalar ScaleAndShift",
    ".base": "Bijector Chain ConditionalBijector Inline Invert",
    ".elementwise": """
        AbsoluteValue Exp Gumbel Identity Kumaraswamy PowerTransform Sigmoid SinhArcsinh Softplus Softsign Square""",
    ".flows": """
        BatchNormalization MaskedAutoregressiveFlow RealNVP masked_autoregressive_default_template masked_dense
        real_nvp_default_template""",
    ".structured": """
        CholeskyOuterProduct FillTriangular MatrixInverseTriL Ordered Permute Reshape ScaleTriL SigmoidCentered
        SoftmaxCentered TransformDiagonal""",
})  # fmt: skip

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
