"""How fast a school can be emptied, and which door to widen. A turn is one second."""

from gridroute import Graph, evacuate

# From, to, the seconds that it takes, and how many can set out in a second.
PLAN = [
    ("art", "landing", 6, 1),
    ("music", "landing", 9, 1),
    ("lab", "landing", 5, 1),
    ("lab", "fire escape", 4, 1),
    ("fire escape", "yard", 40, 1),
    ("landing", "lobby", 15, 2),
    ("gym", "lobby", 8, 2),
    ("office", "lobby", 3, 1),
    ("lobby", "street", 4, 1),
]
PEOPLE = {"art": 30, "music": 25, "lab": 30, "gym": 60, "office": 5}
EXITS = ["street", "yard"]

school = Graph.from_edges([(a, b, seconds) for a, b, seconds, _ in PLAN])
widths = {(a, b): width for a, b, _, width in PLAN}
today = evacuate(school, PEOPLE, EXITS, capacity=widths)

if __name__ == "__main__":
    print(f"{today.turns} seconds; out by each exit: {dict(today.by_exit)}")
    for link, width in widths.items():
        wider = evacuate(school, PEOPLE, EXITS, capacity=widths | {link: width + 1})
        if wider.turns < today.turns:
            print(f"widening {link[0]} to {link[1]} saves {today.turns - wider.turns} seconds")
