/** What the server sends and takes (see docs/protocol.md), with short names for the commonest. */

import type { ChildState, FromServer, ModelMessage, RunState } from "./protocol.generated";

export type * from "./protocol.generated";

export type Run = RunState;
export type Child = ChildState;
export type Status = Run["status"];
export type ServerEvent = FromServer["outrider/event"];
export type ModelPart = ModelMessage["parts"][number];
