"""Trains a Stanza tagger and parser on the test treebank, and lays them out as Stanza's downloads are."""

import hashlib
import json

import torch
from stanza.models import parser, tagger

from pico.tests.parser.treebank import TREEBANK, rows

SHARED_OPTIONS = (
    "--lang en --shorthand en_tiny --no_pretrain --no_char --word_cutoff 0 --word_emb_dim 32 --hidden_dim 48 "
    "--num_layers 1 --deep_biaff_hidden_dim 32 --tag_emb_dim 8 --dropout 0 --word_dropout 0 --optim adam "
    "--lr 0.01 --no_second_optim --augment_nopunct 0 --drop_initial_punct_prob 0 --cpu "
    "--max_steps 150 --eval_interval 150 --log_step 1000 --save_name tiny.pt"
)
TRAINERS = {"pos": (tagger, ""), "depparse": (parser, "--no_checkpoint --deep_biaff_output_dim 16")}


def train_models(folder):
    treebank = folder / "treebank.conllu"
    treebank.write_text("".join(map(conllu, TREEBANK)), "utf-8")
    for name, (trainer, options) in TRAINERS.items():
        files = ["--train_file", treebank, "--eval_file", treebank, "--save_dir", folder / "en" / name]
        with torch.inference_mode(False), torch.enable_grad():
            trainer.main([*SHARED_OPTIONS.split(), *options.split(), *map(str, files)])
        # Stanza saves in a format that PyTorch 2.16 will not load for it.
        file = folder / "en" / name / "tiny.pt"
        torch.save(torch.load(file.rename(folder / f"{name}_as_saved.pt"), weights_only=False), file)


def conllu(sentence):
    lines = [
        f"{number}\t{word}\t{word}\t{upos}\t{upos}\t_\t{head}\t{relation}\t_\t_\n"
        for number, (word, upos, head, relation) in enumerate(rows(sentence), 1)
    ]
    return "".join(lines) + "\n"


def write_index(folder, models, url):
    """Stanza's resources.json. Split words need no tokenizer model, and the lemmas are not used."""
    english = {name: {"tiny": {"md5": md5(models / "en" / name / "tiny.pt")}} for name in TRAINERS}
    package = {"tokenize": "tiny", "pos": "tiny", "lemma": "identity", "depparse": "tiny"}
    english |= {"lang_name": "English", "packages": {"default": package}}
    (folder / "resources.json").write_text(json.dumps({"en": english, "url": url + "/{lang}/{filename}"}))


def md5(file):
    return hashlib.md5(file.read_bytes()).hexdigest()
