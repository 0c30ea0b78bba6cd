import axe from "axe-core";

/** The serious and critical axe findings of the page as it stands, in both themes. */
export async function audit(page) {
  if (!await page.evaluate(() => "axe" in globalThis)) await page.evaluate(axe.source);
  const findings = [];
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    // Only colours differ between the themes.
    const options = {
      resultTypes: ["violations"],
      preload: false,
      ...colorScheme === "dark" && { runOnly: "color-contrast" },
    };
    const { violations } = await page.evaluate((options) => globalThis.axe.run(options), options);
    for (const { id, impact, nodes } of violations) {
      if (impact !== "serious" && impact !== "critical") continue;
      findings.push(`${colorScheme}: ${id} at ${nodes.map(({ target }) => target).join("; ")}`);
    }
  }
  return findings;
}
