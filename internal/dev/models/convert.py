"""Usage: convert.py WEIGHTS FILE

Writes a folder of Granite 4.0 or SmolLM3 safetensors as one GGUF file, at 8 bits. Ollama imports
neither architecture, and conda-forge's llama.cpp comes without its converter.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Config = dict[str, Any]
Tensor = NDArray[Any]

# For each model_type, llama.cpp's names for its architecture and its pre-tokenizer.
FAMILIES = {
    "granitemoehybrid": (gguf.MODEL_ARCH.GRANITE, "dbrx"),
    "smollm3": (gguf.MODEL_ARCH.SMOLLM3, "llama-bpe"),
}


def add_shape(writer: gguf.GGUFWriter, config: Config) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    if config["model_type"] == "granitemoehybrid":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def add_tokenizer(writer: gguf.GGUFWriter, weights: Path, pre_tokenizer: str) -> None:
    tokenizer = json.loads((weights / "tokenizer.json").read_bytes())
    tokens = {
        id_: (text, gguf.TokenType.NORMAL) for text, id_ in tokenizer["model"]["vocab"].items()
    }
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list([tokens[id_][0] for id_ in range(len(tokens))])
    writer.add_token_types([tokens[id_][1] for id_ in range(len(tokens))])
    special = gguf.SpecialVocab(weights, load_merges=True)
    special.add_special_token["bos"] = False
    special.add_to_gguf(writer, quiet=True)


def interleaved(tensor: Tensor, heads: int) -> Tensor:
    """transformers rotates the two halves of a head, and llama.cpp rotates neighbouring rows."""
    return tensor.reshape(heads, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)


def as_llama(name: str, tensor: Tensor, config: Config) -> Iterator[tuple[str, Tensor]]:
    if "q_proj" in name:
        yield name, interleaved(tensor, config["num_attention_heads"])
    elif "k_proj" in name:
        yield name, interleaved(tensor, config["num_key_value_heads"])
    elif "shared_mlp.input_linear" in name:
        for part, half in zip(("gate", "up"), np.split(tensor, 2), strict=True):
            yield name.replace("shared_mlp.input_linear", f"mlp.{part}_proj"), half
    else:
        yield name.replace("shared_mlp.output_linear", "mlp.down_proj"), tensor


def tensors(weights: Path, config: Config) -> Iterator[tuple[str, Tensor]]:
    np.dtype(ml_dtypes.bfloat16)  # numpy knows the type only through this package
    for path in sorted(weights.glob("*.safetensors")):
        with safe_open(path, framework="numpy") as file:
            for name in file.offset_keys():
                yield from as_llama(name, file.get_tensor(name).astype(np.float32), config)


def convert(weights: Path, target: Path) -> None:
    config: Config = json.loads((weights / "config.json").read_bytes())
    architecture, pre_tokenizer = FAMILIES[config["model_type"]]
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    add_shape(writer, config)
    add_tokenizer(writer, weights, pre_tokenizer)
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for name, tensor in tensors(weights, config):
        renamed = names.get_name(name, try_suffixes=[".weight"])
        if renamed is None:
            sys.exit(f"{weights}: llama.cpp has no place for the tensor {name}")
        kind = gguf.GGMLQuantizationType.Q8_0 if tensor.ndim > 1 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(renamed, gguf.quantize(tensor, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
