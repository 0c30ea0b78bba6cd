export function focusCard(key: string): void {
  requestAnimationFrame(() =>
    document.querySelector<HTMLElement>(`[data-card="${CSS.escape(key)}"]`)?.focus()
  );
}
