"""How each shipped model takes a wrong word of the same kind as the right one.

    python benchmarks/same_kind.py

The sentences are model-written, and no weight or threshold was fitted to them.
"""

from statistics import fmean

from qelens import Highlighter
from qelens.model.manifest import NAMED_MODELS
from qelens.release.behaviour import has_span

# A source, its translation with a gap, the right word and a wrong one.
CASES = [
    ("Vaca paște pe deal.", "The {} is grazing on the hill.", "cow", "sheep"),
    ("Magazinul este închis duminica.", "The shop is closed on {}.", "Sundays", "Tuesdays"),
    ("Fratele meu a pierdut cheile.", "My brother lost the {}.", "keys", "gloves"),
    ("Drumul este foarte îngust.", "The road is very {}.", "narrow", "wide"),
    ("Tüdruk kannab rohelist kleiti.", "The girl is wearing a {} dress.", "green", "yellow"),
    ("Me sõidame homme linna.", "We are going to town {}.", "tomorrow", "today"),
    ("Isa ostis turult õunu.", "Father bought {} at the market.", "apples", "pears"),
    ("Самолёт вылетает утром.", "The plane leaves in the {}.", "morning", "evening"),
    ("Учитель продал свой дом.", "The teacher {} his house.", "sold", "bought"),
    ("Кольцо сделано из золота.", "The ring is made of {}.", "gold", "silver"),
    ("Die Tochter spielt Klavier.", "The daughter plays the {}.", "piano", "violin"),
    ("Der Kurs beginnt im Oktober.", "The course starts in {}.", "October", "January"),
    ("Die Mannschaft hat das Spiel verloren.", "The team {} the match.", "lost", "won"),
    ("The window is in the kitchen.", "Das Fenster ist in der {}.", "Küche", "Garage"),
    ("Turn the volume down a little.", "Stellen Sie den Ton etwas {}.", "leiser", "lauter"),
    ("Her uncle is a lawyer.", "Ihr Onkel ist {}.", "Anwalt", "Arzt"),
    ("The soup needs more salt.", "Supa are nevoie de mai multă {}.", "sare", "apă"),
    ("It rained all night.", "A {} toată noaptea.", "plouat", "nins"),
    ("The boy broke his arm.", "Мальчик сломал {}.", "руку", "ногу"),
    ("This hotel is cheap.", "Этот отель {}.", "дешёвый", "дорогой"),
    ("She goes to work by bicycle.", "她骑{}上班。", "自行车", "摩托车"),
    ("The library is east of the park.", "图书馆在公园的{}。", "东边", "西边"),
    ("我父亲每天早上跑步。", "My {} runs every morning.", "father", "mother"),
    ("Le chat est sous la table.", "The cat is under the {}.", "table", "bed"),
    ("Nous avons mangé du fromage.", "We ate some {}.", "cheese", "bread"),
    ("La playa está cerca del pueblo.", "The {} is near the village.", "beach", "forest"),
    ("Las ventas aumentaron en primavera.", "Sales rose in {}.", "spring", "autumn"),
    ("Il nonno ha scritto una lettera.", "Grandfather wrote a {}.", "letter", "poem"),
    ("The password is too short.", "Le mot de passe est trop {}.", "court", "long"),
    ("Your message has been sent.", "Tu mensaje ha sido {}.", "enviado", "borrado"),
]


def figures(model: str | None) -> str:
    highlighter = Highlighter.load(model)
    sources, frames, *words = zip(*CASES, strict=True)
    right, wrong = (
        highlighter.highlight(sources, map(str.format, frames, chosen, strict=True))
        for chosen in words
    )
    drop = fmean(a["score"] - b["score"] for a, b in zip(right, wrong, strict=True))
    false_alarms, found = (sum(map(has_span, results)) for results in (right, wrong))
    return f"| {model or 'default'} | {false_alarms} | {found} | {drop:z.0f} |"


if __name__ == "__main__":
    print(f"| Of {len(CASES)} | Right, with a span | Wrong, with a span | Mean points lost |")
    print("|" + " --- |" * 4)
    print(*map(figures, (None, *NAMED_MODELS)), sep="\n")
