// Wheel, drag and pinch on the stage.

export function listenForGestures(layout, zoom, { wheelZooms }) {
  const { stage } = layout;
  const pointers = new Map();
  let box, wiping;

  const boxUnder = ({ target }) => (target.closest(".picture") ?? layout.pictures[0]).getBoundingClientRect();
  const zoomAt = (factor, { clientX, clientY }, { left, top, width, height }) =>
    zoom.by(factor, (clientX - left) / width - 0.5, (clientY - top) / height - 0.5);
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;

  stage.addEventListener("wheel", (event) => {
    if (!wheelZooms && !event.ctrlKey) return;
    event.preventDefault();
    zoomAt(Math.exp(-event.deltaY / 300), event, boxUnder(event));
  });
  stage.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    box = boxUnder(event);
    wiping = layout.view === "wipe" && (zoom.scale === 1 || event.target.matches(".wipe"));
    pointers.set(event.pointerId, event);
    stage.setPointerCapture(event.pointerId);
  });
  stage.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) zoomAt(apart(event, other) / apart(last, other), other, box);
    else if (wiping) layout.wipe = (event.clientX - stage.getBoundingClientRect().left) / stage.clientWidth;
    else zoom.pan((event.clientX - last.clientX) / box.width, (event.clientY - last.clientY) / box.height);
  });
  stage.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
  stage.addEventListener("dblclick", (event) => (zoom.scale > 1 ? zoom.reset() : zoomAt(3, event, box)));
}
