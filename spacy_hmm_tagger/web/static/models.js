// The two menus of models.

import { $, element } from "./elements.js";
import { keep, recall } from "./memory.js";

const menus = [$("first"), $("second")];
// The user's choice outlasts a server that lacks the model.
const choices = menus.map((menu) => recall(menu.id));

export const chosenModels = () => menus.map((menu) => menu.value).filter(Boolean);

export function listenToMenus(onChange) {
  menus.forEach((menu, i) =>
    menu.addEventListener("input", () => {
      keep(menu.id, (choices[i] = menu.value));
      onChange();
    }),
  );
}

export function offerModels(models) {
  // A language that is merely installed is opened only once it is chosen.
  const given = models.filter((model) => !model.language).map((model) => model.name);
  const installed = models.filter((model) => model.language);
  menus.forEach((menu, i) => {
    const languages = installed.map((x) => new Option(`${x.language} (${x.name})`, x.name));
    menu.replaceChildren(...given.map((name) => new Option(name, name)));
    if (i) menu.prepend(new Option("No comparison", ""));
    if (installed.length) menu.append(element("optgroup", { label: "Installed" }, languages));
    const usual = i ? given.slice(0, 2).findLast((name) => name !== menus[0].value) : given[0];
    const isOffered = [...menu.options].some((option) => option.value === choices[i]);
    menu.value = isOffered ? choices[i] : (usual ?? "");
  });
  menus[1].parentNode.hidden = models.length === 1;
}

export function showComponents(sides) {
  menus.forEach((menu, i) => {
    const label = menu.nextSibling;
    label.title = label.textContent = sides[i]?.components.join(" › ") ?? "";
  });
}
