// Frame arithmetic on the measured start time of every frame, so no frame rate is assumed.

const SAME_MOMENT = 0.001;

export function frameAt(starts, time) {
  return Math.max(0, starts.findLastIndex((start) => start <= time));
}

/**
 * One time inside each stretch during which neither clip changes its picture. Going from one to the
 * next skips no frame of either clip, and none is near an edge, where browsers round differently.
 */
export function stops(startsOfClips, duration) {
  const edges = [...startsOfClips.flat(), duration].sort((a, b) => a - b);
  return edges.slice(1).flatMap((end, index) => {
    const start = edges[index];
    return end - start > SAME_MOMENT ? [{ start, middle: (start + end) / 2 }] : [];
  });
}

export function stepFrom(allStops, time, steps) {
  const index = frameAt(allStops.map((stop) => stop.start), time) + steps;
  return allStops[Math.min(Math.max(index, 0), allStops.length - 1)].middle;
}
