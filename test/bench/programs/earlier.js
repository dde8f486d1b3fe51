/** Up to three earlier positions, scattered but the same in every run and for every tool. */
export function earlier(position) {
  const scatter = (salt) => (Math.imul(position + salt, 2654435761) >>> 8) % position;
  return position === 0 ? [] : [...new Set([0, 100_003, 200_003].map(scatter))];
}
