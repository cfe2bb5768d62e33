// Views are functions from state to a tree. Patching the tree into the page keeps focus, scroll
// position and a drag in progress. Strings only ever become text nodes, never markup.

/** h("button.primary", { onclick }, "Start"). A false or null child is left out. */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  return {
    tag,
    props: { ...props, class: [...classes, props?.class].filter(Boolean).join(" ") || null },
    children: children.flat(Infinity).filter((child) => child || child === 0),
  };
}

const shownBy = new WeakMap();
const identity = (node) => (node.tag ? `${node.tag} ${node.props.key ?? node.props.class}` : "");

export function patch(parent, children) {
  const spare = [...parent.childNodes];
  const elements = children.map((node) => {
    const wanted = identity(node);
    const index = spare.findIndex((element) => shownBy.get(element).identity === wanted);
    return index < 0 ? create(node) : spare.splice(index, 1)[0];
  });
  for (const unused of spare) discard(unused);
  elements.forEach((element, index) => {
    const there = parent.childNodes[index] ?? null;
    if (there !== element) parent.insertBefore(element, there);
    update(element, children[index]);
  });
}

function create(node) {
  const element = node.tag ? document.createElement(node.tag) : document.createTextNode("");
  shownBy.set(element, { identity: identity(node), props: null });
  return element;
}

/** A canvas would hold its picture until the garbage collector came by. */
function discard(element) {
  element.remove();
  for (const each of [element, ...(element.querySelectorAll?.("canvas") ?? [])]) {
    if (each instanceof HTMLCanvasElement) each.width = 0;
  }
}

function update(element, node) {
  if (!node.tag) {
    if (element.data !== String(node)) element.data = node;
    return;
  }
  const shown = shownBy.get(element);
  const before = shown.props;
  shown.props = node.props;
  patch(element, node.children);
  for (const name of Object.keys({ ...before, ...node.props })) {
    if (node.props[name] !== before?.[name]) assign(element, name, node.props[name]);
  }
  if (!before) node.props.created?.(element);
  node.props.updated?.(element);
}

function assign(element, name, value) {
  if (["key", "created", "updated"].includes(name)) return;
  if (name.startsWith("on")) element[name] = value ?? null;
  else if (name === "value") {
    if (element.value !== String(value)) element.value = value; // Or the caret would jump.
  } else if (name.startsWith("--")) element.style.setProperty(name, value);
  else if (value == null || (value === false && !name.startsWith("aria-"))) {
    element.removeAttribute(name);
  } else element.setAttribute(name, value);
}
