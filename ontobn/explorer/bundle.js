// The edge bundle's highlight and keys. It listens on the document, so it outlives each redrawn picture.
(() => {
  const spokeOf = (event) => event.target.closest?.(".c-bundle .spoke");

  function light(spoke) {
    const svg = document.querySelector(".c-bundle svg.ontobn");
    if (!svg) return;
    for (const lit of svg.querySelectorAll(".lit")) lit.classList.remove("lit", "cause", "effect");
    svg.classList.toggle("lighting", Boolean(spoke));
    if (!spoke) return;
    spoke.classList.add("lit");
    for (const [role, side, end] of [["cause", "in", "from"], ["effect", "out", "to"]]) {
      const names = new Set();
      for (const number of spoke.dataset[side].split(" ").filter(Boolean)) {
        const strand = svg.getElementById(`strand-${number}`);
        const other = svg.getElementById(`spoke-${strand.dataset[end]}`);
        for (const part of [strand, other]) part.classList.add("lit", role);
        names.add(other.dataset.name);
      }
      document.querySelector(`.c-${role}s`).textContent = [...names].join(" · ") || "None";
    }
    document.querySelector(".c-lit").textContent = spoke.dataset.name;
  }

  for (const name of ["pointerover", "focusin"]) {
    document.addEventListener(name, (event) => {
      if (event.target.closest?.(".c-bundle")) light(spokeOf(event));
    });
  }

  // The circle is one stop of the Tab key; the arrow keys go round it.
  document.addEventListener("focusin", (event) => {
    const spoke = spokeOf(event);
    for (const one of spoke?.parentNode.querySelectorAll(".spoke") ?? []) one.tabIndex = one === spoke ? 0 : -1;
  });

  document.addEventListener("keydown", (event) => {
    const spoke = spokeOf(event);
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    // Opening a class replaces the name that has the focus, so the picture takes it.
    if (spoke?.matches(".folded") && ["Enter", " "].includes(event.key)) {
      const view = spoke.closest(".x-view");
      setTimeout(() => view.focus());
    }
    if (!spoke || !step) return;
    event.preventDefault();
    event.stopPropagation();
    const all = [...spoke.parentNode.querySelectorAll(".spoke")];
    const next = all.at((all.indexOf(spoke) + step) % all.length);
    next.focus();
  }, true);
})();
