// Each program draws a plan. `draw` returns the picture, and each line of text with its place and colour.

let lines = new Map();
const channels = (colour) =>
  colour[0] === "#" ? [1, 3, 5].map((at) => parseInt(colour.substr(at, 2), 16)) : colour.match(/\d+/g).map(Number);

function record(text, x, y, length, size, matrix, colour) {
  const middle = new DOMPoint(x, y).matrixTransform(matrix);
  const zoom = Math.hypot(matrix.a, matrix.b);
  const angle = (-Math.atan2(matrix.b, matrix.a) * 180) / Math.PI;
  const line = [String(text), middle.x, middle.y, length * zoom, size * zoom, angle, channels(colour)];
  lines.set(`${text} ${Math.round(middle.x)} ${Math.round(middle.y)}`, line);
}

const { fillText, clearRect } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.clearRect = function (...area) {
  lines.clear();
  clearRect.apply(this, area);
};
CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
  const own = this.measureText(text);
  const [left, right] = [own.actualBoundingBoxLeft, own.actualBoundingBoxRight];
  const middle = y + (own.actualBoundingBoxDescent - own.actualBoundingBoxAscent) / 2;
  const size = parseFloat(this.font.match(/[\d.]+px/));
  record(text, x + (right - left) / 2, middle, left + right, size, this.getTransform(), this.fillStyle);
  fillText.call(this, text, x, y);
};

const isLine = (p, at) => ["lines", "curves", "areas"].includes(p.kind) || (p.kind === "combo" && at === p.names.length - 1);
const isSecond = (p, at) => p.has_second_axis && at === p.names.length - 1;
const isWhole = (p) => ["pie", "funnel", "treemap"].includes(p.kind);
const isPrinted = (p) => p.names[0] in p.printed;
const tick = (p) => (value) => p.prefix + value.toLocaleString("en") + p.suffix;
const gridColour = "#80808040";

const programs = {
  async plotly(p, box) {
    const font = (role, zoom = 1) => ({ color: p.inks[role], size: p.size * zoom, family: p.font });
    const [first] = p.names, places = p.xs.length ? p.xs : p.categories;
    const whole = { textfont: font("NAME"), marker: { colors: p.colours }, values: p.series[first], labels: p.categories };
    const traces = {
      pie: [{ ...whole, type: "pie", hole: p.dice[0] < 0.4 ? 0.5 : 0, insidetextorientation: "horizontal",
        textfont: font(p.legend ? "VALUE" : "NAME"), textinfo: p.legend ? "percent" : "label+percent",
        textposition: p.dice[1] < 0.5 ? "outside" : "auto" }],
      treemap: [{ ...whole, type: "treemap", parents: p.categories.map(() => ""), textinfo: isPrinted(p) ? "label+value" : "label" }],
      funnel: [{ type: "funnel", y: p.categories, x: p.series[first], textfont: font("VALUE"), name: first, marker: { color: p.colours[0] } }],
      heat: [{ type: "heatmap", x: p.categories, y: p.names, z: p.names.map((n) => p.series[n]), textfont: font("VALUE"),
        texttemplate: isPrinted(p) ? "%{z}" : "", colorbar: { tickfont: font("RIGHT_LABEL") } }],
      boxes: [{ type: "box", name: first, orientation: p.is_level ? "h" : "v",
        [p.is_level ? "y" : "x"]: p.categories.flatMap((c) => Array(5).fill(c)),
        [p.is_level ? "x" : "y"]: p.series[first].flatMap((v) => [0.5, 0.8, 1, 1.2, 1.6].map((f) => f * v)) }],
    }[p.kind] ?? p.names.map((name, at) => ({
      name, type: isLine(p, at) || p.kind === "scatter" ? "scatter" : "bar", orientation: p.is_level ? "h" : "v",
      [p.is_level ? "y" : "x"]: places, [p.is_level ? "x" : "y"]: p.series[name], yaxis: isSecond(p, at) ? "y2" : "y",
      mode: (p.kind === "scatter" ? "markers" : p.dice[0] < 0.5 && !p.xs.length ? "lines+markers" : "lines") + (isPrinted(p) ? "+text" : ""),
      text: p.printed[name], textfont: font("VALUE"), textposition: isLine(p, at) ? "top center" : p.dice[1] < 0.5 || p.is_stacked ? "auto" : "outside",
      marker: { color: p.colours[at] }, cliponaxis: false, ...(p.kind === "areas" && { stackgroup: "all" }),
      ...(p.kind === "histogram" && { offset: 0 }),
    }));
    const isFlat = p.is_level || p.kind === "funnel";
    const axis = (side, title, holdsValues) => ({
      title: { text: title, font: font(`${side}_TITLE`) }, tickfont: font(`${side}_LABEL`), automargin: true,
      showgrid: p.has_grid && side !== "RIGHT", gridcolor: p.dice[2] < 0.4 && p.paper === "#ffffff" ? "white" : gridColour,
      ...(holdsValues ? { visible: p.has_axis, tickprefix: p.prefix, ticksuffix: p.suffix } : { type: p.xs.length ? "linear" : "category" }),
    });
    const sides = { top: { orientation: "h", y: 1.02, yanchor: "bottom" }, bottom: { orientation: "h", yref: "container", y: 0 } };
    await Plotly.newPlot(box, traces, {
      width: p.width, height: p.height, paper_bgcolor: p.paper, font: font("NOTE"),
      plot_bgcolor: p.dice[2] < 0.4 && p.paper === "#ffffff" ? "#e5ecf6" : p.paper,
      margin: { l: 40, r: 30, b: 40, t: 30 + 40 * !!p.title + 20 * (p.legend === "top") },
      title: { text: p.title, font: font("TITLE", 1.35), x: p.dice[3] < 0.5 ? 0.05 : 0.5, y: 0.96 },
      barmode: p.is_stacked ? "stack" : "group", bargap: p.kind === "histogram" ? 0 : 0.2,
      showlegend: !!p.legend, legend: { font: font("LEGEND"), ...sides[p.legend] },
      xaxis: axis("X", p.x_title, isFlat), yaxis: axis("Y", p.y_title, !isFlat && p.kind !== "heat"),
      yaxis2: { ...axis("RIGHT", p.right_title, true), overlaying: "y", side: "right" },
    }, { staticPlot: true });
    const found = [...box.querySelectorAll("text")].flatMap((t) => (t.querySelector(".line") ? [...t.querySelectorAll(".line")] : [t]));
    for (const text of found) {
      const { x, y, width, height } = text.getBBox(), style = getComputedStyle(text);
      if (width && style.display !== "none" && style.opacity !== "0")
        record(text.textContent, x + width / 2, y + height / 2, width, parseFloat(style.fontSize), DOMMatrix.fromMatrix(text.getScreenCTM()), style.fill);
    }
    const picture = new Image(), canvas = Object.assign(document.createElement("canvas"), { width: p.width, height: p.height });
    picture.src = `data:image/svg+xml,${encodeURIComponent(Plotly.Snapshot.toSVG(box))}`;
    await picture.decode();
    canvas.getContext("2d").drawImage(picture, 0, 0);
    Plotly.purge(box);
    return canvas.toDataURL();
  },

  async echarts(p, box) {
    const font = (role, zoom = 1) => ({ color: p.inks[role], fontSize: p.size * zoom, fontFamily: p.font });
    const [first] = p.names, parts = p.categories.map((name, at) => ({ name, value: p.series[first][at] }));
    const caption = { ...font(p.legend && isPrinted(p) ? "VALUE" : "NAME"), show: !p.legend || isPrinted(p) };
    const pattern = (value) => (!isPrinted(p) ? "{b}" : p.legend ? value : `{b}${p.dice[1] < 0.5 ? "\n" : ": "}${value}`);
    const inset = { top: 65, bottom: 35, left: 20, right: p.legend === "right" ? 130 : 20 };
    const series = {
      pie: [{ type: "pie", data: parts, ...inset, radius: [p.dice[0] < 0.5 ? "45%" : 0, "75%"], label: { ...caption, formatter: pattern("{d}%") } }],
      funnel: [{ type: "funnel", data: parts, ...inset, right: 130, gap: 2, label: { ...caption, formatter: pattern("{c}"), position: p.dice[0] < 0.6 ? "inside" : "right" } }],
      treemap: [{ type: "treemap", animation: false, data: parts, ...inset, top: 40, breadcrumb: { show: false }, itemStyle: { gapWidth: 2 },
        label: { ...font("NAME"), position: p.dice[0] < 0.6 ? "insideTopLeft" : "inside", formatter: isPrinted(p) ? "{b}\n{c}" : "{b}" } }],
      radar: [{ type: "radar", areaStyle: { opacity: p.dice[0] < 0.5 ? 0.2 : 0 }, data: p.names.map((name) => ({ name, value: p.series[name] })) }],
      heat: [{ type: "heatmap", progressive: 0, label: { ...font("VALUE"), show: true }, data: p.names.flatMap((n, y) => p.series[n].map((v, x) => [x, y, v])) }],
    }[p.kind] ?? p.names.map((name, at) => ({
      name, type: p.kind === "scatter" ? "scatter" : isLine(p, at) ? "line" : "bar", yAxisIndex: +isSecond(p, at),
      data: p.xs.length ? p.series[name].map((v, n) => [p.xs[n], v]) : p.series[name], stack: p.is_stacked ? "all" : undefined,
      smooth: p.dice[0] < 0.25, showSymbol: !p.xs.length, areaStyle: p.kind === "areas" ? { opacity: 0.3 + 0.7 * p.dice[1] } : undefined,
      showBackground: p.dice[2] < 0.1, barMaxWidth: p.dice[3] < 0.3 ? 18 : undefined, itemStyle: { borderRadius: p.dice[4] < 0.25 && !p.is_stacked ? 4 : 0 },
      label: { ...font("VALUE"), show: isPrinted(p), formatter: (own) => p.printed[name][own.dataIndex],
        position: !isLine(p, at) && (p.is_stacked || p.dice[5] < 0.2) ? "inside" : p.is_level ? "right" : "top" },
    }));
    const axis = (side, name, holdsValues, data = p.categories) => ({
      name, nameTextStyle: font(`${side}_TITLE`), nameLocation: p.dice[6] < 0.6 ? "middle" : "end", nameGap: p.dice[6] < 0.6 ? 32 : 12,
      splitLine: { show: p.has_grid && holdsValues && side !== "RIGHT", lineStyle: { color: gridColour } },
      ...(holdsValues ? { type: "value", show: p.has_axis, splitNumber: 2 + Math.floor(4 * p.dice[7]), scale: p.kind === "lines" && p.dice[8] < 0.4 }
        : p.xs.length ? { type: "value", scale: true } : { type: "category", data, inverse: p.is_level, boundaryGap: p.kind !== "areas" }),
      axisLabel: { ...font(`${side}_LABEL`), ...(holdsValues ? { formatter: tick(p) } : { interval: p.kind === "lines" ? "auto" : 0,
        rotate: side === "X" ? p.rotation : 0, ...(p.xs.length && { formatter: String }) }) },
    });
    const every = p.names.flatMap((name) => p.series[name]), most = Number((1.1 * Math.max(...every)).toPrecision(2));
    const chart = echarts.init(box, null, { width: p.width, height: p.height });
    chart.setOption({
      animation: false, color: p.colours, series,
      title: { text: p.title, textStyle: font("TITLE", 1 + 0.5 * p.dice[9]), left: p.dice[10] < 0.6 ? 8 : "center", top: 4, padding: 2 },
      legend: { show: !!p.legend, textStyle: font("LEGEND"), icon: p.dice[11] < 0.4 ? "circle" : undefined,
        ...{ top: { top: 28, left: p.dice[10] < 0.3 ? 8 : "center" }, bottom: { bottom: 2 }, right: { orient: "vertical", right: 2, top: "middle" } }[p.legend] },
      ...(p.kind === "radar" && { radar: { radius: "58%", axisName: font("NAME"), splitNumber: 4,
        indicator: p.categories.map((name, at) => ({ name, min: 0, max: most, axisLabel: { ...font("Y_LABEL"), show: !at } })) } }),
      ...(p.kind === "heat" && { visualMap: { show: false, min: Math.min(...every), max: most } }),
      ...(!isWhole(p) && p.kind !== "radar" && {
        grid: { ...inset, top: 22 + 24 * !!p.title + 30 * (p.legend === "top"), left: 30, bottom: 28 + 26 * (p.legend === "bottom"), right: inset.right + 15, containLabel: true },
        xAxis: axis("X", p.x_title, p.is_level),
        yAxis: [axis("Y", p.y_title, !p.is_level && p.kind !== "heat", p.kind === "heat" ? p.names : p.categories),
          ...(p.has_second_axis ? [axis("RIGHT", p.right_title, true)] : [])],
      }),
    });
    const address = box.querySelector("canvas").toDataURL();
    const drawn = new Map(lines);
    chart.dispose();
    lines = drawn;
    return address;
  },

  async chartjs(p, box) {
    const font = (role, zoom = 1) => ({ color: p.inks[role], font: { size: p.size * zoom, family: p.font } });
    const canvas = box.appendChild(Object.assign(document.createElement("canvas"), { width: p.width, height: p.height }));
    const datasets = p.names.map((label, at) => ({
      label, type: { pie: p.dice[0] < 0.5 ? "pie" : "doughnut", radar: "radar", scatter: "scatter" }[p.kind] ?? (isLine(p, at) ? "line" : "bar"),
      data: p.xs.length ? p.series[label].map((y, n) => ({ x: p.xs[n], y })) : p.series[label], order: -isLine(p, at),
      ...(p.kind === "pie" ? { backgroundColor: p.colours } : { borderColor: p.colours[at], borderWidth: isLine(p, at) || p.dice[1] < 0.4 ? 2 : 1,
        backgroundColor: p.colours[at] + (p.kind === "radar" ? "30" : p.dice[1] < 0.4 ? "80" : "") }),
      fill: p.kind === "areas" ? (at ? "-1" : "origin") : p.kind === "radar", pointRadius: p.kind === "curves" ? 0 : 3,
      tension: p.dice[2] < 0.3 && p.kind !== "radar" ? 0.3 : 0, ...(isSecond(p, at) && { yAxisID: "right" }),
    }));
    const axis = (side, text, holdsValues) => ({
      title: { ...font(`${side}_TITLE`), text, display: !!text }, stacked: p.is_stacked, display: p.has_axis || !holdsValues,
      grid: { display: p.has_grid && side !== "RIGHT", color: gridColour }, ...(!holdsValues && p.xs.length && { type: "linear" }),
      ticks: { ...font(`${side}_LABEL`), ...(holdsValues ? { callback: tick(p) } : p.xs.length && { callback: (v) => String(+v.toFixed(6)) }) },
    });
    const values = {
      id: "values",
      afterDatasetsDraw({ ctx }) {
        Object.assign(ctx, { fillStyle: p.inks.VALUE, font: `${p.size}px "${p.font}"`, textAlign: "center", textBaseline: "middle" });
        p.names.forEach((name, at) => Chart.getChart(canvas).getDatasetMeta(at).data.forEach((mark, n) => {
          const isInside = p.is_stacked || p.kind === "pie", { x, y } = isInside ? mark.getCenterPoint() : mark, text = p.printed[name][n];
          ctx.fillText(text, x + (!isInside && p.is_level) * (4 + ctx.measureText(text).width / 2), y - (!isInside && !p.is_level) * p.size * 0.8);
        }));
      },
    };
    const chart = new Chart(canvas, {
      type: datasets[0].type, data: { labels: p.xs.length ? undefined : p.categories, datasets }, plugins: isPrinted(p) ? [values] : [],
      options: {
        animation: false, responsive: false, indexAxis: p.is_level ? "y" : "x", layout: { padding: { top: 16, right: 36, left: 8, bottom: 8 } },
        plugins: { title: { ...font("TITLE", 1.2), text: p.title, display: !!p.title },
          legend: { display: !!p.legend || p.kind === "pie", position: p.legend || "top", labels: font("LEGEND") } },
        scales: { pie: {}, radar: { r: { min: 0, pointLabels: font("NAME"), grid: { color: gridColour }, ticks: { ...font("Y_LABEL"), showLabelBackdrop: false } } } }[p.kind] ?? {
          x: axis("X", p.x_title, p.is_level), y: axis("Y", p.y_title, !p.is_level),
          ...(p.has_second_axis && { right: { ...axis("RIGHT", p.right_title, true), position: "right" } }),
        },
      },
    });
    const address = canvas.toDataURL();
    const drawn = new Map(lines);
    chart.destroy();
    lines = drawn;
    return address;
  },

  async vega(p, box) {
    const rows = p.names.flatMap((name, at) => p.series[name].map((value, n) => ({
      name, at, value, place: p.xs.length ? p.xs[n] : p.categories[n], next: p.xs[n] + p.xs[1] - p.xs[0], text: p.printed[name]?.[n],
      middle: value / 2 + p.names.slice(0, at).reduce((sum, below) => sum + p.series[below][n], 0),
    })));
    const axis = (side, title, more) => ({ title: title || null, labelColor: p.inks[`${side}_LABEL`], titleColor: p.inks[`${side}_TITLE`], ...more });
    const [along, across] = p.is_level ? ["y", "x"] : ["x", "y"];
    const titles = { x: p.x_title, y: p.y_title }, last = p.names.length - 1;
    const place = { field: "place", type: p.xs.length ? "quantitative" : "nominal", sort: null, ...(p.xs.length && { scale: { zero: false } }),
      axis: axis(along.toUpperCase(), titles[along], p.xs.length ? { format: "~f" } : p.is_level || p.dice[0] < 0.4 ? {} : { labelAngle: -p.rotation }) };
    const value = (side, title) => ({ field: "value", type: "quantitative", stack: p.is_stacked, axis: p.has_axis ? axis(side, title, { grid: p.has_grid && side !== "RIGHT" }) : null });
    const legend = { title: p.dice[1] < 0.6 ? "Group" : null, orient: p.legend || "right", labelColor: p.inks.LEGEND, titleColor: p.inks.NOTE };
    const colour = (field, domain) => ({ field, type: "nominal", scale: { domain, range: p.colours }, legend: p.legend || p.kind === "pie" ? legend : null });
    const layer = (type, filter, scale) => {
      const shared = { [along]: place, [across]: scale, ...(type === "bar" && !p.is_stacked && !p.xs.length && { [`${along}Offset`]: { field: "at" } }) };
      const marks = { mark: { type, ...(type === "line" && { point: p.dice[2] < 0.4 && !p.xs.length }) },
        encoding: { ...shared, color: colour("name", p.names), ...(p.is_stacked && { order: { field: "at" } }), ...(p.kind === "histogram" && { x2: { field: "next" }, y2: { datum: 0 } }) } };
      const labels = { mark: { type: "text", color: p.inks.VALUE, ...(p.is_stacked ? {} : p.is_level ? { align: "left", dx: 3 } : { dy: -9 }) },
        encoding: { ...shared, [across]: { ...scale, field: p.is_stacked ? "middle" : "value", stack: false }, text: { field: "text" } } };
      return { transform: [{ filter }], layer: isPrinted(p) ? [marks, labels] : [marks] };
    };
    const first = value(across.toUpperCase(), titles[across]);
    const body = {
      pie: { mark: { type: "arc", innerRadius: p.dice[2] < 0.5 ? 40 : 0 }, encoding: { theta: { field: "value", type: "quantitative" }, color: colour("place", p.categories) } },
      heat: { mark: "rect", encoding: { x: place, y: { field: "name", sort: null, axis: axis("Y", p.y_title) },
        color: { field: "value", type: "quantitative", legend: { ...legend, labelColor: p.inks.RIGHT_LABEL } } } },
      combo: { resolve: { scale: { y: p.has_second_axis ? "independent" : "shared" } },
        layer: [layer("bar", `datum.at < ${last}`, first), layer("line", `datum.at == ${last}`, p.has_second_axis ? value("RIGHT", p.right_title) : first)] },
    }[p.kind] ?? layer({ lines: "line", curves: "line", areas: "area", scatter: "circle" }[p.kind] ?? "bar", "true", first);
    const sizes = { labelFontSize: p.size, titleFontSize: p.size };
    const { spec } = vegaLite.compile({
      ...body, data: { values: rows }, width: 0.8 * p.width, height: 0.75 * p.height, background: p.paper, padding: 10,
      ...(p.title && { title: { text: p.title, color: p.inks.TITLE, fontSize: p.size + 2, anchor: p.dice[3] < 0.4 ? "start" : "middle" } }),
      config: { font: p.font, axis: { ...sizes, gridColor: gridColour }, legend: sizes, text: { fontSize: p.size } },
    });
    return (await new vega.View(vega.parse(spec), { renderer: "none" }).toCanvas()).toDataURL();
  },
};

async function draw(program, plan) {
  const box = document.createElement("div");
  box.style = `position: absolute; left: 0; top: 0; width: ${plan.width}px; height: ${plan.height}px`;
  document.body.replaceChildren(box);
  lines = new Map();
  const address = await programs[program](plan, box);
  return [address, [...lines.values()]];
}
