"""tf.contrib.seq2seq: decoders that run in a loop. rules/seq2seq.py picks the classes that older versions had."""

from tfcompat_legacy.contrib.seq2seq.attention import (
    AttentionMechanism,
    BahdanauAttention,
    LuongAttention,
    hardmax,
)
from tfcompat_legacy.contrib.seq2seq.attention_wrapper import AttentionWrapper, AttentionWrapperState
from tfcompat_legacy.contrib.seq2seq.beam_search import (
    BeamSearchDecoder,
    BeamSearchDecoderOutput,
    BeamSearchDecoderState,
    FinalBeamSearchDecoderOutput,
)
from tfcompat_legacy.contrib.seq2seq.beams import gather_tree, tile_batch
from tfcompat_legacy.contrib.seq2seq.decoder_functions import (
    attention_decoder_fn_inference,
    attention_decoder_fn_train,
    dynamic_rnn_decoder,
    prepare_attention,
    simple_decoder_fn_inference,
    simple_decoder_fn_train,
)
from tfcompat_legacy.contrib.seq2seq.decoding import BasicDecoder, BasicDecoderOutput, Decoder, dynamic_decode
from tfcompat_legacy.contrib.seq2seq.dynamic_attention import DynamicAttentionWrapper, DynamicAttentionWrapperState
from tfcompat_legacy.contrib.seq2seq.helpers import (
    CustomHelper,
    GreedyEmbeddingHelper,
    Helper,
    InferenceHelper,
    SampleEmbeddingHelper,
    ScheduledEmbeddingTrainingHelper,
    ScheduledOutputTrainingHelper,
    TrainingHelper,
)
from tfcompat_legacy.contrib.seq2seq.losses import sequence_loss
from tfcompat_legacy.contrib.seq2seq.monotonic import (
    BahdanauMonotonicAttention,
    LuongMonotonicAttention,
    monotonic_attention,
    safe_cumprod,
)

__all__ = [
    "AttentionMechanism", "AttentionWrapper", "AttentionWrapperState", "BahdanauAttention",
    "BahdanauMonotonicAttention", "BasicDecoder", "BasicDecoderOutput", "BeamSearchDecoder", "BeamSearchDecoderOutput",
    "BeamSearchDecoderState", "CustomHelper", "Decoder", "DynamicAttentionWrapper", "DynamicAttentionWrapperState",
    "FinalBeamSearchDecoderOutput", "GreedyEmbeddingHelper", "Helper", "InferenceHelper", "LuongAttention",
    "LuongMonotonicAttention", "SampleEmbeddingHelper", "ScheduledEmbeddingTrainingHelper",
    "ScheduledOutputTrainingHelper", "TrainingHelper", "attention_decoder_fn_inference", "attention_decoder_fn_train",
    "dynamic_decode", "dynamic_rnn_decoder", "gather_tree", "hardmax", "monotonic_attention", "prepare_attention",
    "safe_cumprod", "sequence_loss", "simple_decoder_fn_inference", "simple_decoder_fn_train", "tile_batch",
]  # fmt: skip
