"""A support vector machine on scikit-learn's handwritten digits."""

from semsweep import job
from sklearn.datasets import load_digits
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.svm import SVC

images, test_images, digits, test_digits = train_test_split(*load_digits(return_X_y=True), random_state=1)
classifier = SVC(**job.params)
dev = cross_val_score(classifier, images, digits, cv=3).mean()
test = classifier.fit(images, digits).score(test_images, test_digits)
job.write_metrics(dev=dev, test=test)
