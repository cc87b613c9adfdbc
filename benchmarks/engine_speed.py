"""The processor time that the built-in engine, which uses one core, takes once a table's cells are read.

python benchmarks/engine_speed.py
"""

import random
import time
from statistics import median

from relook.document.layout import Data, Layout
from relook.tableqa.solving import load_solver

COLUMNS = ("Order", "Date", "Customer", "Region", "Status", "Units", "Price", "Amount")
QUESTIONS = (
    "What is the total amount for the North region?",
    "Which customer has the highest total amount?",
    "How many orders have more than 50 units and a price under 20?",
    "What is the difference in amount between A1003 and A1007?",
    "What was the average price of paid orders after March 5, 2024?",
    "True or false: the order with the most units is from the South",
)


def orders(count: int) -> Data:
    chance, rows = random.Random(count), []
    for number in range(count):
        units, price = chance.randint(1, 99), chance.uniform(1, 90)
        day, customer = f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}", f"Firm {chance.randint(1, 200)}"
        region, status = chance.choice(["North", "South", "East", "West"]), chance.choice(["Paid", "Open"])
        rows.append(
            (f"A{1000 + number}", day, customer, region, status, str(units), f"${price:.2f}", f"${units * price:,.2f}")
        )
    return Data(COLUMNS, tuple(rows))


def main() -> None:
    started = time.process_time()
    engine = load_solver()
    print(f"loading the weights: {time.process_time() - started:.2f} s")
    for count in (20, 500, 5000):
        data, seconds = orders(count), []
        for question in QUESTIONS:
            started = time.process_time()
            engine.solve(question, Layout(kind="table", data=data))
            seconds.append(time.process_time() - started)
        first, later = seconds[0], seconds[1:]
        print(
            f"{count} rows: first question {first:.3f} s; later ones {median(later):.3f} s, at most {max(later):.3f} s"
        )


if __name__ == "__main__":
    main()
