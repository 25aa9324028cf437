() => {
  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
  const luminance = ([r, g, b]) =>
    0.2126 * linear(r / 255) + 0.7152 * linear(g / 255) + 0.0722 * linear(b / 255);
  const over = ([r, g, b, alpha = 1], under) =>
    [r, g, b].map((c, i) => alpha * c + (1 - alpha) * under[i]);
  const ground = (node) =>
    node ? over(channels(getComputedStyle(node).backgroundColor), ground(node.parentElement)) : [255, 255, 255];
  const hasText = (node) => [...node.childNodes].some((c) => c.nodeType === Node.TEXT_NODE && c.data.trim());

  return [...document.body.querySelectorAll("*")].flatMap((node) => {
    if (!hasText(node) || !node.checkVisibility() || node.closest(":disabled")) return [];
    const style = getComputedStyle(node);
    const behind = ground(node);
    const ink = over(channels(node instanceof SVGElement ? style.fill : style.color), behind);
    const [dark, light] = [luminance(ink), luminance(behind)].sort((a, b) => a - b);
    const ratio = (light + 0.05) / (dark + 0.05);
    const large = parseFloat(style.fontSize) >= (style.fontWeight >= 700 ? 18.66 : 24);
    return ratio < (large ? 3 : 4.5) ? [`${ratio.toFixed(2)}: ${node.textContent.trim()}`] : [];
  });
}
