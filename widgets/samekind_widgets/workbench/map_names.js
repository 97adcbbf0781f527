// Where to write names on a map so that none covers a point, the line being asked, or another.

const CELL = 4;
export const NAME_HEIGHT = 16;
// A name goes no further than this from its texts, in pixels. Without room there, it is left out.
const MAX_LEADER = 170;
// The map has one name for this many square pixels, at most.
const AREA_PER_NAME = 11_000;

// Return a function that tells whether a box is clear of all the [x, y, radius] discs.
function clearOf(discs, width, height) {
  const [columns, rows] = [width, height].map((side) => Math.ceil(side / CELL) + 2);
  const sums = new Int32Array(columns * rows);
  const cell = (at, most) => Math.min(most - 2, Math.max(0, Math.floor(at / CELL))) + 1;
  for (const [x, y, radius] of discs)
    for (let row = cell(y - radius, rows); row <= cell(y + radius, rows); row++)
      sums.fill(1, row * columns + cell(x - radius, columns), row * columns + cell(x + radius, columns) + 1);
  for (let i = columns + 1; i < sums.length; i++)
    if (i % columns) sums[i] += sums[i - 1] + sums[i - columns] - sums[i - columns - 1];
  return ({ left, top, right, bottom }) => {
    const [x0, x1] = [cell(left, columns) - 1, cell(right, columns)];
    const [y0, y1] = [(cell(top, rows) - 1) * columns, cell(bottom, rows) * columns];
    return sums[y1 + x1] - sums[y0 + x1] - sums[y1 + x0] + sums[y0 + x0] === 0;
  };
}

// Return the member that is nearest to the middle of them all.
export function middleOf(members, xs, ys) {
  const [x, y] = [xs, ys].map((all) => Float32Array.from(members, (i) => all[i]).sort()[members.length >> 1]);
  const away = (i) => Math.abs(xs[i] - x) + Math.abs(ys[i] - y);
  return members.reduce((best, i) => (away(i) < away(best) ? i : best));
}

// Give each of the `wanted` ({x, y, width, was}), in order, the clear box nearest to its spot.
// One keeps the box where it `was` while that is clear, so names do not jump at each answer.
export function placeNames(wanted, discs, width, height) {
  const [isClear, placed] = [clearOf(discs, width, height), []];
  const overlaps = (a, b) =>
    a.left < b.right + 6 && b.left < a.right + 6 && a.top < b.bottom + 1 && b.top < a.bottom + 1;
  const fits = (box) => isClear(box) && !placed.some((other) => overlaps(box, other));
  for (const name of wanted) {
    if (placed.length >= (width * height) / AREA_PER_NAME) break;
    const boxAt = (left, top) => ({ left, top, right: left + name.width, bottom: top + NAME_HEIGHT });
    const cost = (left, top) => {
      const [across, down] = [Math.abs(left + name.width / 2 - name.x), Math.abs(top + NAME_HEIGHT / 2 - name.y)];
      return Math.hypot(Math.max(0, across - name.width / 2), down) + across / 20;
    };
    let [best, least] = [null, MAX_LEADER];
    const [lastTop, lastLeft] = [height - NAME_HEIGHT - 2, width - name.width - 4];
    for (let top = 2; top < lastTop; top += CELL)
      for (let left = 4; Math.abs(top - name.y) < least + NAME_HEIGHT && left < lastLeft; left += 2 * CELL)
        if (cost(left, top) < least && fits(boxAt(left, top))) [best, least] = [boxAt(left, top), cost(left, top)];
    const was = name.was && boxAt(name.was.left, name.was.top);
    if (was && cost(was.left, was.top) < least + 30 && fits(was)) best = was;
    if (best) placed.push({ ...name, ...best, was: null });
  }
  return placed;
}
