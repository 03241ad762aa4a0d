import { cast } from "./cast.js";

cast().then((distance) => postMessage(distance));
