"""A program's working in plain words, and the rows and columns that are its evidence."""

from dataclasses import dataclass

from relook.tableqa.answers import printed
from relook.tableqa.columns import Column, members
from relook.tableqa.language import GIVES_ROWS, Node, Op, Program, ProgramStep, mask_in, nodes_of, number_in
from relook.tableqa.phrases import MAX_LISTED, clause, column_name, listing, measure_name, noun_of, rows_name
from relook.tableqa.table import QueryTable
from relook.text.numbers import format_number

# The number that decides a pick of rows.
_DECIDERS = {
    Op.HIGHEST: "The highest {measure} is {first}",
    Op.LOWEST: "The lowest {measure} is {first}",
    Op.NTH_HIGHEST: "The {stated} highest {measure} is {first}",
    Op.NTH_LOWEST: "The {stated} lowest {measure} is {first}",
    Op.HIGHEST_SUM: "The highest total is {sum} = {part}",
    Op.LOWEST_SUM: "The lowest total is {sum} = {part}",
}


@dataclass(frozen=True, slots=True)
class Explanation:
    program: Program
    table: QueryTable

    def columns(self) -> list[int]:
        """Return the places, in a pictured table, of the columns that the program reads."""
        columns = [column for node in nodes_of(self.program) for column in _columns(node.step)]
        return sorted({column.place for column in columns if column.place is not None})

    def rows(self) -> list[int]:
        """Return the places of the picture's rows, or categories, that the answer is read from."""
        return sorted({self.table.origins[row] for node in self._sources() for row in members(mask_in(node))})

    def cells(self) -> list[tuple[int, int]]:
        """Return the cells of the layout's data that are read, and then those that the rows are chosen by."""
        read: list[tuple[int, int]] = []
        chosen_by: list[tuple[int, int]] = []
        for node in nodes_of(self.program):
            for rows in node.inputs if node.step.op not in GIVES_ROWS else ():
                if rows.step.op in GIVES_ROWS:
                    places = members(self.table.counted(mask_in(rows)))
                    choosers = [column for node in nodes_of(rows) for column in _columns(node.step)] or [self.table.key]
                    read += [self.table.cell_at(row, column) for row in places for column in _columns(node.step)]
                    chosen_by += [self.table.cell_at(row, column) for row in places for column in choosers]
        return list(dict.fromkeys(read + chosen_by))

    def selection(self) -> str:
        names = dict.fromkeys(rows_name(rows, self.table) for rows in self._sources())
        return _sentence("Take " + ", and ".join(names))

    def working(self) -> str:
        told = filter(self._is_told, nodes_of(self.program))
        return " ".join(dict.fromkeys(_sentence(self._sum(node)) for node in told))

    def _sources(self) -> list[Node[object]]:
        """Return the sets of rows that are read, not those that are only narrowed further."""
        readers = [node for node in nodes_of(self.program) if node.step.op not in GIVES_ROWS]
        return [rows for node in readers for rows in node.inputs if rows.step.op in GIVES_ROWS]

    def _is_told(self, node: Node[object]) -> bool:
        """A pick of rows is told with the number that decided it, unless that number is told anyway."""
        step = node.step
        if step.op not in GIVES_ROWS:
            return True
        if step.op not in _DECIDERS or step.measure is None or not step.measure.is_amount:
            return False
        if step.op in (Op.HIGHEST_SUM, Op.LOWEST_SUM) and step.column:
            return mask_in(node) & ~step.column.groups[step.column.cells[members(mask_in(node))[0]]] == 0
        readers = (other.step for other in nodes_of(self.program) if other.step.op not in GIVES_ROWS)
        return all(reader.column is not step.column for reader in readers)

    def _sum(self, node: Node[object]) -> str:
        step, table = node.step, self.table
        sets = [node] if step.op in GIVES_ROWS else [input for input in node.inputs if input.step.op in GIVES_ROWS]
        numbers = [input for input in node.inputs if isinstance(input.value, float)]
        within = table.counted(mask_in(sets[0])) if sets else 0
        values = step.measure.within(within) if step.measure and step.measure.values else []
        terms = list(map(format_number, values))
        by_size = [_value(number) for number in sorted(numbers, key=number_in)] or [""]
        rows = [rows_name(set, table) for set in sets] or [""]
        whole = sum(step.measure.within(table.body)) if step.measure and values else table.body.bit_count()
        # "2024 there is" would make no sentence.
        is_dated = step.op is Op.CELLS and step.column is not None and step.column.name[:1].isdigit()
        return ("The figure for {column} is {result}" if is_dated else _DECIDERS.get(step.op, step.op.wording)).format(
            *map(_value, numbers),
            step.stated,
            stated=step.stated,
            result="" if step.op in GIVES_ROWS else _value(node),
            column=column_name(step.column),
            measure=measure_name(step.measure),
            noun=noun_of(table),
            rows=rows[0],
            others=rows[-1],
            where="there" if len(self._sources()) == 1 else f"in {rows[0]}",
            clauses=" and ".join(clause(set, table) for set in sets if set.step.op is not Op.ALL),
            terms=listing(terms, "values"),
            first=next(iter(terms), ""),
            sum=" + ".join(terms) if len(terms) <= MAX_LISTED else f"the sum of {len(terms)} values",
            count=len(terms),
            largest=format_number(max(values, default=0)),
            smallest=format_number(min(values, default=0)),
            larger=by_size[-1],
            smaller=by_size[0],
            part=format_number(sum(values) if step.measure else within.bit_count()),
            whole=format_number(whole),
            **{"not": "" if node.value else " not"},
        )


def _columns(step: ProgramStep) -> list[Column]:
    measured = (step.measure.column, *step.measure.others) if step.measure else ()
    return list(dict.fromkeys(filter(None, (step.column, *measured))))


def _value(node: Node[object]) -> str:
    if isinstance(node.value, tuple):
        return listing(node.value, "different texts")
    if node.step.op is Op.VALUE and node.step.column and node.step.measure and node.step.measure.kind == "date":
        return node.step.column.cells[members(mask_in(node.inputs[0]))[0]]
    return printed(node) if isinstance(node.value, float) else str(node.value).lower()


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].removesuffix('.')}."
