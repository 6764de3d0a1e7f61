import { useEffect, useState } from "preact/hooks";

import { duration } from "../figures";

interface Props {
  started: number | null;
  ended: number | null;
  ticking: boolean;
}

export function Elapsed({ started, ended, ticking }: Props) {
  const [, setTick] = useState(0);
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => {
      setTick((tick) => tick + 1);
    }, 1000);
    return () => {
      clearInterval(timer);
    };
  }, [ticking]);
  const end = ended ?? (ticking ? Date.now() / 1000 : null);
  if (started === null || end === null) return null;
  return (
    <span class="elapsed">{!ticking && end - started < 1 ? "<1s" : duration(end - started)}</span>
  );
}
