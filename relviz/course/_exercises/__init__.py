"""The exercises, one module for each lesson."""

from relviz.course._exercises import information, landmarks, metric, misreading, som, training

EXERCISES = {
    exercise.name: exercise
    for lesson in (information, training, metric, som, landmarks, misreading)
    for exercise in lesson.EXERCISES
}
