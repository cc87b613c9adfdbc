"""Fine-tune with the Trainer of transformers. Under `accelerate launch`, it runs on every GPU."""

import shutil
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from relook.errors import InputError, ModelError
from relook.files.disk import write_json
from relook.models.local.hub import library
from relook.models.tuning import TUNING_FILE, Tuning
from relook.training import history
from relook.training.dataset import Lesson
from relook.training.recipe import Recipe
from relook.training.student import Student

Watcher = Callable[[int, int, float, float], None]
"""Of the step, the number of steps, the loss and the seconds left."""

MIN_REPLY_TOKENS = 48
ADAPTER = "adapter"


def fine_tune(lessons: Sequence[Lesson], recipe: Recipe, out: Path, watch: Watcher = lambda *_: None) -> bool:
    """Leaves a whole model in `out`, with any adapters merged in. Of several processes, one returns True."""
    library.logging.disable_progress_bar()
    try:
        run = history.describe(recipe, lessons)
        history.check_folder(out, run)
        arguments = _arguments(recipe, out)  # this also gives each process its own GPU
        if (out / TUNING_FILE).is_file():
            return bool(arguments.should_save)
        library.set_seed(recipe.seed)
        student = Student(recipe)
        if arguments.distributed_state:
            arguments.distributed_state.wait_for_everyone()
        if arguments.should_save:
            out.mkdir(parents=True, exist_ok=True)
            write_json(out / history.RUN_FILE, run)
        trainer = _trainer(student, lessons, arguments, _Reporter(out, f"{recipe.base}: {recipe.target}", watch))
        if recipe.steps or recipe.epochs:
            trainer.train(resume_from_checkpoint=str(last) if (last := history.last_checkpoint(out)) else None)
        _save(trainer, student, lessons, recipe, out)
        return bool(arguments.should_save)
    except OSError as error:
        raise InputError(f"Cannot write to {out}: {error.strerror}. Checkpoints are kept; fix it and rerun.") from None
    except (MemoryError, torch.OutOfMemoryError):
        raise ModelError("Training ran out of memory. Use --lora, --one-tile or a smaller --base.") from None


def _arguments(recipe: Recipe, out: Path) -> Any:
    has_bf16 = torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
    arguments = library.TrainingArguments(
        output_dir=out / history.CHECKPOINTS,
        # Pictures come in any number of tiles, and each architecture pads them its own way.
        per_device_train_batch_size=1,
        num_train_epochs=recipe.epochs,
        max_steps=recipe.steps or -1,
        learning_rate=recipe.rate,
        warmup_steps=recipe.warmup_steps,
        adam_beta2=0.95,
        weight_decay=0.01,
        bf16=has_bf16,
        fp16=torch.cuda.is_available() and not has_bf16,
        use_cpu=not torch.accelerator.is_available(),
        activation_checkpointing=recipe.activation_checkpointing,
        save_steps=recipe.save_every,
        save_total_limit=2,
        logging_steps=1,
        seed=recipe.seed,
        report_to="none",
        disable_tqdm=True,
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        label_names=["labels"],
    )
    if arguments.n_gpu > 1:
        raise InputError("There are several GPUs. Run it as accelerate launch -m relook train, or show it only one.")
    arguments.gradient_accumulation_steps = max(1, recipe.batch_size // arguments.world_size)
    return arguments


def _trainer(student: Student, lessons: Sequence[Lesson], arguments: Any, reporter: "_Reporter") -> Any:
    trainer = library.Trainer(
        model=student.network,
        args=arguments,
        train_dataset=lessons,
        data_collator=lambda batch: student.encode(*batch),
        callbacks=[reporter],
    )
    trainer.compute_loss = lambda network, encoded, **_: student.loss(network, encoded)
    trainer.model_accepts_loss_kwargs = False  # so that the trainer takes the mean over a step's lessons
    trainer.remove_callback(library.PrinterCallback)
    return trainer


def _save(trainer: Any, student: Student, lessons: Sequence[Lesson], recipe: Recipe, out: Path) -> None:
    trainer.save_model(str(out if recipe.full else out / ADAPTER))  # every process takes part, if weights are sharded
    if not trainer.args.should_save:
        return
    if not recipe.full:
        student.network.merge_and_unload().save_pretrained(out)
    student.processor.save_pretrained(out)
    lengths = sorted(len(student.reply_tokens(lesson)) for lesson in lessons)
    room = max(MIN_REPLY_TOKENS, round(1.2 * lengths[len(lengths) * 99 // 100]))
    tuning = Tuning(base=recipe.base, target=recipe.target, steps=trainer.state.global_step, max_reply_tokens=room)
    write_json(out / TUNING_FILE, tuning.model_dump())
    shutil.rmtree(out / history.CHECKPOINTS, ignore_errors=True)


class _Reporter(transformers.TrainerCallback):
    def __init__(self, out: Path, title: str, watch: Watcher) -> None:
        self._out, self._title, self._watch = out, title, watch
        self._started, self._steps = time.monotonic(), 0

    def on_log(self, args: Any, state: Any, control: Any, **details: Any) -> None:
        if state.is_world_process_zero and "loss" in details["logs"]:
            self._steps += 1
            left = (time.monotonic() - self._started) / self._steps * (state.max_steps - state.global_step)
            self._watch(state.global_step, state.max_steps, float(details["logs"]["loss"]), left)

    def on_save(self, args: Any, state: Any, control: Any, **details: Any) -> None:
        if state.is_world_process_zero:
            losses = {entry["step"]: float(entry["loss"]) for entry in state.log_history if "loss" in entry}
            history.write_losses(self._out, losses, self._title)

    on_train_end = on_save
