/** In ticks. A team needs a few to hand out work, hear of it and write. */
export const [LEAST_DEADLINE, USUAL_DEADLINE] = [5, 100]
