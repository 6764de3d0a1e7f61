import type { Turn } from "../../shared/messages";

/** The tool calls of one child or, with `child` null, of the main agent. */
export function Calls({ calls, child }: { calls: Turn["calls"]; child: number | null }) {
  const own = calls.filter((call) => call.child === child);
  if (!own.length) return null;
  return (
    <ul class="calls" aria-label="Tool calls">
      {own.map(({ call }, at) => (
        <li key={at} title={call}>
          {call}
        </li>
      ))}
    </ul>
  );
}
